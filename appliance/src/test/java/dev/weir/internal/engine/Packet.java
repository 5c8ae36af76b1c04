package dev.weir.internal.engine;

import java.nio.ByteBuffer;

/** Builds frames for tests, with correct IPv4 checksums and without the product's header code. */
final class Packet {
  static final int FIN = 0x01;
  static final int SYN = 0x02;
  static final int RST = 0x04;
  static final int ACK = 0x10;

  private static final byte[] FILLING = new byte[1 << 17];

  static {
    for (int at = 0; at < FILLING.length; at++) {
      FILLING[at] = (byte) (at * 7);
    }
  }

  private int protocol = 17;
  private boolean ipv6;
  private long source = 0x0a000001;
  private long destination = 0x0a000002;
  private int sourcePort;
  private int destinationPort;
  private int flags;
  private int sequence;
  private int acknowledged;
  private int length = 100;
  private int ecn;
  private int fragmentField = 0x4000;
  private int id;
  private int extensions;
  private int[] vlans = {};
  private byte[] payload = {};

  private Packet(int sourcePort, int destinationPort) {
    this.sourcePort = sourcePort;
    this.destinationPort = destinationPort;
  }

  static Packet udp(int sourcePort, int destinationPort) {
    return new Packet(sourcePort, destinationPort);
  }

  static Packet tcp(int sourcePort, int destinationPort, int flags) {
    Packet packet = new Packet(sourcePort, destinationPort).protocol(6);
    packet.flags = flags;
    return packet.length(0);
  }

  /** An ICMP or ICMPv6 message, whose type and code take the place of the source port. */
  static Packet icmp(boolean ipv6, int type) {
    return new Packet(type << 8, 0).protocol(ipv6 ? 58 : 1).ipv6(ipv6);
  }

  static byte[] nonIp(int etherType) {
    return ByteBuffer.allocate(60)
        .put(0, (byte) 2)
        .put(6, (byte) 4)
        .putShort(12, (short) etherType)
        .array();
  }

  Packet protocol(int value) {
    protocol = value;
    return this;
  }

  Packet ipv6(boolean value) {
    ipv6 = value;
    return this;
  }

  Packet from(long address) {
    source = address;
    return this;
  }

  Packet ports(int from, int to) {
    sourcePort = from;
    destinationPort = to;
    return this;
  }

  Packet sequence(int value) {
    sequence = value;
    return this;
  }

  Packet acknowledged(int value) {
    acknowledged = value;
    return this;
  }

  /** The whole frame's length; it is never less than its headers and payload. */
  Packet length(int value) {
    length = value;
    return this;
  }

  /** ECT(1), as L4S sends. */
  Packet scalable() {
    ecn = 1;
    return this;
  }

  Packet ecnCapable() {
    ecn = 2;
    return this;
  }

  Packet mayFragment() {
    fragmentField = 0;
    return this;
  }

  Packet fragment(int datagram, int offsetBytes, boolean more) {
    id = datagram;
    fragmentField = offsetBytes / 8 | (more ? 0x2000 : 0);
    return this;
  }

  /** Adds this many eight-byte destination options headers. */
  Packet extensions(int count) {
    extensions = count;
    return ipv6(true);
  }

  Packet vlans(int... ids) {
    vlans = ids;
    return this;
  }

  Packet payload(byte[] bytes) {
    payload = bytes;
    return this;
  }

  /** Swaps the two ends. */
  Packet back() {
    long address = source;
    source = destination;
    destination = address;
    int port = sourcePort;
    sourcePort = destinationPort;
    destinationPort = port;
    return this;
  }

  byte[] bytes() {
    boolean fragment6 = ipv6 && (fragmentField & 0x3fff) != 0;
    int ip = 14 + 4 * vlans.length;
    int transport = ip + (ipv6 ? 40 + 8 * extensions + (fragment6 ? 8 : 0) : 20);
    int data = transport + (protocol == 6 ? 20 : 8);
    ByteBuffer frame = ByteBuffer.allocate(Math.max(length, data + payload.length));
    frame.put(data, FILLING, data, frame.capacity() - data);
    frame
        .putShort((short) 0x0200)
        .putInt((int) destination)
        .putShort((short) 0x0200)
        .putInt((int) source);
    for (int vlan : vlans) {
      frame.putShort((short) 0x8100).putShort((short) vlan);
    }
    if (ipv6) {
      putIpv6(frame, frame.capacity() - ip - 40, fragment6);
    } else {
      frame
          .putShort((short) 0x0800)
          .put((byte) 0x45)
          .put((byte) ecn)
          .putShort((short) (frame.capacity() - ip));
      frame
          .putShort((short) id)
          .putShort((short) fragmentField)
          .put((byte) 64)
          .put((byte) protocol);
      frame.putShort((short) 0).putInt((int) source).putInt((int) destination);
      frame.putShort(ip + 10, (short) ~sum(frame.array(), ip, transport, 0));
    }
    frame.putShort((short) sourcePort).putShort((short) destinationPort);
    if (protocol == 6) {
      frame.putInt(sequence).putInt(acknowledged).put((byte) 0x50).put((byte) flags);
    }
    return frame.put(data, payload).array();
  }

  private void putIpv6(ByteBuffer frame, int payloadLength, boolean fragment) {
    int afterOptions = fragment ? 44 : protocol;
    frame.putShort((short) 0x86dd).putInt(6 << 28 | ecn << 20).putShort((short) payloadLength);
    frame.put((byte) (extensions > 0 ? 60 : afterOptions)).put((byte) 64);
    frame.putLong(0xfd00L << 48).putLong(source).putLong(0xfd00L << 48).putLong(destination);
    for (int left = extensions; left > 0; left--) {
      frame.putLong((long) (left > 1 ? 60 : afterOptions) << 56);
    }
    if (fragment) {
      frame.put((byte) protocol).put((byte) 0);
      frame.putShort((short) ((fragmentField & 0x1fff) << 3 | fragmentField >> 13 & 1)).putInt(id);
    }
  }

  /** The ones' complement sum of some bytes, which is 0xffff over a correct checksum. */
  static int sum(byte[] bytes, int from, int to, int start) {
    long sum = start;
    for (int at = from; at < to; at++) {
      sum += (bytes[at] & 0xff) << ((at - from) % 2 == 0 ? Byte.SIZE : 0);
    }
    return (int) ((sum - 1) % 0xffff + 1);
  }
}
