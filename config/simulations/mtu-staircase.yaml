description: >
  900 bytes over MTUs of 1400, 237, 54, 1400 and 137 that split, with the five links in each of
  their 120 orders, one a trial. In any order that takes 1 + 5 + 24 + 1 + 8 frames.
trials: 120
links:
  - line: [a, b, c, d, e, f]
    delay: 10ms
    permute: true
    each:
      - {mtu: {size: 1400, oversize: split}}
      - {mtu: {size: 237, oversize: split}}
      - {mtu: {size: 54, oversize: split}}
      - {mtu: {size: 1400, oversize: split}}
      - {mtu: {size: 137, oversize: split}}
traffic:
  - {from: a, to: f, size: 900}
expect:
  - {delivery: 100%, latency: 50ms, frames_sent: 39}
