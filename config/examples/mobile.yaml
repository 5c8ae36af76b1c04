# yaml-language-server: $schema=../profile.schema.json
#
# Each web connection lives in its own mobile network, with the same script from its first frame.
# Try it: weir check --profile config/examples/mobile.yaml
seed: 7
profiles:
  - name: mobile
    match: tcp port 80 or 443      # a pcap filter; other traffic crosses untouched
    scope: flow                    # every flow has links of its own
    target_rtt: 200ms              # near and far servers are all padded to this
    both: {jitter: 2ms}
    down: {rate: 3Mbit, queue: 100kB, loss: {mean: 0.5%, burst: 4}}
    up: {rate: 1Mbit}
    events:
      # 1 Mbit/s more for 2 s of every 10.
      - {at: 4s, for: 2s, every: 10s, down: {rate: +1Mbit}}
      # One frame is lost at 100 kB, and again after each 200 kB.
      - {after: 100kB, every: 200kB, down: {drop: 1p}}
      # A handover: frames wait, and none is lost unless the queue fills.
      - {at: 30s, for: 1500ms, both: {freeze: true}}
