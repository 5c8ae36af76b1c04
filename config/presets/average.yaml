# An average connection for a game
# Source: lightyear
# The figures are for each direction.
profiles:
  - name: average
    scope: shared
    both: {delay: 100ms, jitter: 15ms, loss: 2%}
