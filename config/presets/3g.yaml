# A 3G connection
# Source: WebPageTest
profiles:
  - name: 3g
    scope: shared
    round_trip: {delay: 300ms}
    down: {rate: 1.6Mbit}
    up: {rate: 768kbit}
