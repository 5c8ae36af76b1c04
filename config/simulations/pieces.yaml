description: >
  900 bytes cross one 237-byte link in five pieces, and arrive when any five pieces do. Each case
  expects the binomial's chance of that, to within about three standard errors.
trials: 20000
links:
  - {line: [a, b], delay: 10ms}
traffic:
  - {from: a, to: b, size: 900}
cases:
  - name: no loss
    defaults: {mtu: {size: 237, oversize: split}}
    expect: [{delivery: 100%, frames_sent: 5}]
  - name: 10% loss
    defaults: {loss: 10%, mtu: {size: 237, oversize: split}}
    expect: [{delivery: {about: 59.0%, within: 1.1%}, frames_sent: 5}]
  - name: 5% loss, 1 repair piece
    defaults: {loss: 5%, mtu: {size: 237, oversize: split, repair: 1}}
    expect: [{delivery: {about: 96.7%, within: 0.4%}, frames_sent: 6}]
  - name: 10% loss, 1 repair piece
    defaults: {loss: 10%, mtu: {size: 237, oversize: split, repair: 1}}
    expect: [{delivery: {about: 88.6%, within: 0.7%}, frames_sent: 6}]
  - name: 20% loss, 1 repair piece
    defaults: {loss: 20%, mtu: {size: 237, oversize: split, repair: 1}}
    expect: [{delivery: {about: 65.5%, within: 1.1%}, frames_sent: 6}]
  - name: 10% loss, 2 repair pieces
    defaults: {loss: 10%, mtu: {size: 237, oversize: split, repair: 2}}
    expect: [{delivery: {about: 97.4%, within: 0.4%}, frames_sent: 7}]
