# Fibre to the home
# Source: WebPageTest
profiles:
  - name: fios
    scope: shared
    round_trip: {delay: 4ms}
    down: {rate: 20Mbit}
    up: {rate: 5Mbit}
