# yaml-language-server: $schema=../profile.schema.json
#
# Does the application find the path MTU? Port 8001 is told of it, and port 8002 meets a black hole.
profiles:
  - name: told
    match: port 8001
    both: {delay: 15ms, mtu: {size: 1280, oversize: icmp}}
  - name: black-hole
    match: port 8002
    both: {delay: 15ms, mtu: 1280}
