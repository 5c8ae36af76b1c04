# A geostationary satellite
# Source: illustrative
# A round trip of about 600 ms is typical of the orbit. The rates and the queue are our own choice.
profiles:
  - name: geo-satellite
    scope: shared
    round_trip: {delay: 600ms}
    both: {queue: 1bdp}
    down: {rate: 25Mbit}
    up: {rate: 3Mbit}
