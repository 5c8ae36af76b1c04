# A 56k modem
# Source: WebPageTest
profiles:
  - name: dial-up
    scope: shared
    round_trip: {delay: 120ms}
    down: {rate: 49kbit}
    up: {rate: 30kbit}
