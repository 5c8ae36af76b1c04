# A low-orbit satellite, with a handover every 15 s
# Source: illustrative
# A round trip of about 33 ms and the 15 s between handovers are typical of such a service.
# The rates, and the 50 ms for which a handover holds frames, are our own choice.
profiles:
  - name: leo-satellite
    scope: shared
    round_trip: {delay: 33ms}
    down: {rate: 100Mbit}
    up: {rate: 15Mbit}
    events:
      - {clock: run, at: 15s, for: 50ms, every: 15s, both: {freeze: true}}
