description: One message along five nodes and four links of 10 ms.
links:
  - {line: [a, b, c, d, e], delay: 10ms}
traffic:
  - {from: a, to: e, size: 100}
expect:
  - {delivery: 100%, latency: 40ms, frames_sent: 4}
