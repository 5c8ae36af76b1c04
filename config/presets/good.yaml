# A good connection for a game
# Source: lightyear
# The figures are for each direction.
profiles:
  - name: good
    scope: shared
    both: {delay: 40ms, jitter: 6ms, loss: 0.2%}
