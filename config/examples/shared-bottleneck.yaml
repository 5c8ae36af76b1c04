# yaml-language-server: $schema=../profile.schema.json
#
# Every client has Wi-Fi of its own, and all of them share one line to the Internet.
profiles:
  - name: home
    hops:                          # from client to server
      - name: wifi
        scope: host
        both:
          delay: 1ms
          rate: 80Mbit
          slot: {min: 1ms, max: 6ms, packets: 42}   # frames arrive in bunches
      - name: line
        scope: shared
        round_trip: {delay: 24ms}  # half of it each way
        both:
          queue: {limit: 200ms, discipline: fq_codel, ecn: true}
        down: {rate: 50Mbit}
        up: {rate: 10Mbit}
    events:
      # One minute into the run, and each minute after, the line is busy for 10 s.
      - {clock: run, at: 1min, for: 10s, every: 1min, hop: line, down: {rate: 10Mbit}}
