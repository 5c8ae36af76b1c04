# Every model at once, one kind of link for each range of client ports.
profiles:
  - name: scripted
    match: tcp portrange 10000-10999
    target_rtt: 10ms
    capture: true
    both: {delay: 1ms, jitter: 200us, rate: 20Mbit, loss: {mean: 1%, burst: 3}}
    events:
      - {at: 1ms, for: 2ms, every: 50ms, both: {rate: +1Mbit}}
      - {at: 10ms, for: 2ms, every: 500ms, clock: run, both: {freeze: true}}
      - {at: 20ms, for: 2ms, every: 500ms, both: {blackout: true}}
      - {after: 2kB, every: 8kB, up: {drop: 1p}}
  - name: unruly
    match: portrange 10000-10999
    random: tuple
    hops:
      - name: access
        both:
          delay: 2ms
          jitter: {amount: 1ms, distribution: paretonormal, half_life: 5ms, reorder: true}
          duplicate: 2%
          corrupt: 2%
          reorder: 5%
          loss: {ber: 1e-6}
      - name: radio
        scope: shared
        both:
          rate: 10Mbit
          queue: {limit: 200p, discipline: fq_codel, ecn: true}
          slot: {min: 1ms, max: 2ms}
          outage: {mean_up: 200ms, mean_down: 5ms}
  - name: narrow
    match: portrange 11000-11999
    scope: host
    hops:
      - name: split
        both:
          mtu: {size: 1400, oversize: split, repair: 1}
          loss: {p13: 1%, p31: 30%, p32: 20%, p23: 30%, p14: 1%}
      - name: told
        both: {mtu: {size: 1280, oversize: icmp}}
  - name: queues
    match: portrange 12000-12999
    hops:
      - {name: head, scope: shared, both: {rate: 16Mbit, queue: {limit: 40p, discipline: drophead}}}
      - {name: red, scope: shared, both: {rate: 12Mbit, queue: {limit: 60p, discipline: red}}}
      - {name: pie, scope: shared, both: {rate: 8Mbit, queue: {limit: 200p, discipline: pie}}}
      - {name: codel, scope: shared, both: {rate: 4Mbit, queue: {limit: 200p, discipline: codel}}}
