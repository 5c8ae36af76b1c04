# An LTE connection
# Source: WebPageTest
profiles:
  - name: lte
    scope: shared
    round_trip: {delay: 70ms}
    down: {rate: 12Mbit}
    up: {rate: 12Mbit}
