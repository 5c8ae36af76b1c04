# A fast 4G connection
# Source: Chrome DevTools
# These are its figures before the multipliers that it applies to whole requests.
profiles:
  - name: fast-4g
    scope: shared
    round_trip: {delay: 60ms}
    down: {rate: 9Mbit}
    up: {rate: 1.5Mbit}
