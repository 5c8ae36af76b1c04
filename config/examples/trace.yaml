# yaml-language-server: $schema=../profile.schema.json
#
# A downlink that follows a Mahimahi trace. Its path is relative to this file.
profiles:
  - name: traced
    scope: shared
    both: {delay: 20ms}
    down:
      rate: {trace: steps.trace}
      queue: 100p
    up: {rate: 2Mbit}
