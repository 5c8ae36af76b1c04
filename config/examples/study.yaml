# CUBIC beside BBR, as bin/study runs them. Each flow has a link of its own, so they do not compete.
profiles:
  - name: cubic
    match: tcp port 5201
    target_rtt: 200ms
    down: &link {rate: 2Mbit, queue: 100kB}
    events: &steps
      - {at: 5s, for: 5s, every: 10s, down: {rate: 4Mbit}}
  - name: bbr
    match: tcp port 5202
    target_rtt: 200ms
    down: *link
    events: *steps
