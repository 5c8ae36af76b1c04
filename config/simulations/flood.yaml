description: One node floods a message over a random graph of 100 nodes and 200 links.
trials: 200
protocol: {kind: flood, hop_limit: 16}
links:
  - {random: {nodes: 100, links: 200, seed: 1}, delay: 10ms}
traffic:
  - {from: n100, to: all, size: 200}
cases:
  - name: no loss
    description: Every node but the sender leaves out one link, so it takes 2 x 200 - 99 frames.
    expect: [{delivery: 100%, frames_sent: 301}]
  - name: 10% loss
    description: Other paths make up for most losses; nodes with one link miss the most.
    defaults: {loss: 10%}
    expect: [{delivery: {min: 95%}}]
