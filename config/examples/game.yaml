# yaml-language-server: $schema=../profile.schema.json
#
# A bad evening for a game on UDP port 27015, and a mild delay for everything else.
profiles:
  - name: game
    match: udp port 27015
    scope: host
    both:
      delay: 45ms
      # The delay wanders instead of jumping from frame to frame.
      jitter: {amount: 8ms, distribution: normal, half_life: 200ms}
      loss: {mean: 2%, burst: 4}
      duplicate: 0.1%
      outage: {mean_up: 2min, mean_down: 400ms}
    events:
      # A lag spike.
      - {at: 20s, for: 3s, every: 45s, extra_rtt: 150ms}

  - name: the-rest                 # the first match wins, so this comes last
    both: {delay: 10ms}
