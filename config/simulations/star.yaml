description: >
  Three clients on jittery radio links with bursts of loss send 1.2 Mbit/s between them, through a
  hub, to a server behind 1 Mbit/s and CoDel. No more than five messages in six can get through,
  beside the few that are queued at the end.
trials: 20
nodes: [server]
links:
  - star: {leaves: 3, prefix: client}
    delay: 15ms
    jitter: {amount: 4ms, distribution: paretonormal, half_life: 50ms}
    loss: {mean: 2%, burst: 4}
  - {between: [hub, server], delay: 5ms, rate: 1Mbit, queue: {limit: 100ms, discipline: codel}}
traffic:
  - {from: client1, to: server, size: 1000, count: 250, every: 20ms}
  - {from: client2, to: server, size: 1000, count: 250, every: 20ms}
  - {from: client3, to: server, size: 1000, count: 250, every: 20ms}
expect:
  - {delivery: {min: 80%, max: 86%}}
