description: A flood that may cross 16 links, from one end of a line to the other.
protocol: {kind: flood, hop_limit: 16}
defaults: {delay: 10ms}
cases:
  - name: 17 nodes
    links: [{line: 17}]
    traffic: [{from: n1, to: n17}]
    expect: [{delivery: 100%, latency: 160ms, frames_sent: 16}]
  - name: 18 nodes
    links: [{line: 18}]
    traffic: [{from: n1, to: n18}]
    expect: [{delivery: 0%, frames_sent: 16}]
  - name: 19 nodes
    links: [{line: 19}]
    traffic: [{from: n1, to: n19}]
    expect: [{delivery: 0%, frames_sent: 16}]
