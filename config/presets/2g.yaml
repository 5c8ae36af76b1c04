# A 2G connection
# Source: WebPageTest
profiles:
  - name: 2g
    scope: shared
    round_trip: {delay: 800ms}
    down: {rate: 280kbit}
    up: {rate: 256kbit}
