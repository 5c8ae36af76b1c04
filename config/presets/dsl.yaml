# A DSL line
# Source: WebPageTest
profiles:
  - name: dsl
    scope: shared
    round_trip: {delay: 50ms}
    down: {rate: 1.5Mbit}
    up: {rate: 384kbit}
