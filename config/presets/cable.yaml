# A cable modem
# Source: WebPageTest
profiles:
  - name: cable
    scope: shared
    round_trip: {delay: 28ms}
    down: {rate: 5Mbit}
    up: {rate: 1Mbit}
