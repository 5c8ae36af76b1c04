# yaml-language-server: $schema=../profile.schema.json
#
# For comparing two TCP or QUIC stacks: every flow loses the same frames of its own.
seed: 1
profiles:
  - name: trial
    random: same
    direction: initiator           # down is toward whoever connected, on either port
    capture: true                  # with --out DIR, for weir report
    round_trip: {delay: 80ms}
    down: {rate: 20Mbit, queue: 1bdp, loss: 0.1%}
