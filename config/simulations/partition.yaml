description: >
  Two clusters of five nodes, joined by one node, at 5% loss. That node's links are cut from 10 s
  to 20 s. Messages are flooded, and a crossing needs both of its links, so at most 0.95 x 0.95 =
  90.25% can cross.
trials: 100
protocol: flood
defaults: {delay: 10ms, loss: 5%}
nodes: [a1, a2, a3, a4, a5, joint, b1, b2, b3, b4, b5]
links:
  - line: [a1, a2, a3, a4, a5, a1, a3, a5, a2, a4, a1] # every pair
  - line: [a5, joint, b1]
  - line: [b1, b2, b3, b4, b5, b1, b3, b5, b2, b4, b1]
failures:
  - {node: joint, at: 10s, for: 10s}
traffic:
  - {name: across before, from: a1, to: b5, at: 0s, count: 20, every: 400ms}
  - {name: across while cut, from: a1, to: b5, at: 10s, count: 20, every: 400ms}
  - {name: inside while cut, from: a1, to: a4, at: 10s, count: 20, every: 400ms}
  - {name: across once healed, from: a1, to: b5, at: 20s, count: 20, every: 400ms}
expect:
  - {traffic: across before, delivery: {about: 90.25%, within: 2%}}
  - {traffic: across while cut, delivery: 0%}
  - {traffic: inside while cut, delivery: {min: 99.5%}}
  - {traffic: across once healed, delivery: {about: 90.25%, within: 2%}}
