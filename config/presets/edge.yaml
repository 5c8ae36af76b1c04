# An EDGE connection
# Source: WebPageTest
profiles:
  - name: edge
    scope: shared
    round_trip: {delay: 840ms}
    down: {rate: 240kbit}
    up: {rate: 200kbit}
