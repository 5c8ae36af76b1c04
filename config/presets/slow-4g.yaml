# A slow 4G connection
# Source: Lighthouse
profiles:
  - name: slow-4g
    scope: shared
    round_trip: {delay: 150ms}
    down: {rate: 1.6Mbit}
    up: {rate: 750kbit}
