description: 900 bytes over two fast, wide links and then a slow one that carries 237 bytes.
nodes: [a, b, c, d]
links:
  - {line: [a, b, c], delay: 5ms, mtu: 1400}
  - {between: [c, d], delay: 120ms, mtu: 237}
traffic:
  - {from: a, to: d, size: 900}
cases:
  - name: drop
    description: The last link is a black hole for it.
    expect:
      - {delivery: 100%, known_failure: the message is larger than the last link}
      - {dropped: 1, reason: mtu}
  - name: clamp
    description: >
      Each node cuts its own messages to fit its own narrowest link. That helps d, which is on the
      narrow link, and not a, which cannot see it.
    protocol: {kind: shortest_path, clamp: true}
    traffic:
      - {from: a, to: d, size: 900}
      - {from: d, to: a, size: 900}
    expect:
      - {traffic: a to d, delivery: 100%, known_failure: the narrow link is two hops from the sender}
      - {traffic: d to a, delivery: 100%, latency: 130ms}
  - name: split
    description: The narrow link cuts it into five pieces, and its far end rebuilds it.
    links:
      - {line: [a, b, c], delay: 5ms, mtu: 1400}
      - {between: [c, d], delay: 120ms, mtu: {size: 237, oversize: split}}
    expect:
      - {delivery: 100%, latency: 130ms, frames_sent: 7}
