# A poor connection for a game
# Source: lightyear
# The figures are for each direction.
profiles:
  - name: poor
    scope: shared
    both: {delay: 200ms, jitter: 30ms, loss: 10%}
