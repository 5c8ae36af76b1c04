package dev.weir.internal.packet;

import static java.nio.ByteOrder.BIG_ENDIAN;

import org.agrona.DirectBuffer;
import org.agrona.MutableDirectBuffer;

/** The Internet checksum (RFC 1071). */
final class Checksum {
  private static final int IPV4_FIELD = 10;

  private Checksum() {}

  /** Adds some bytes, as 16-bit words, to a sum. */
  static long add(long sum, DirectBuffer bytes, int from, int length) {
    long total = sum;
    for (int at = 0; at + 1 < length; at += 2) {
      total += bytes.getShort(from + at, BIG_ENDIAN) & 0xffff;
    }
    return length % 2 == 0 ? total : total + ((bytes.getByte(from + length - 1) & 0xff) << 8);
  }

  /** The checksum field for a sum. */
  static short finish(long sum) {
    long folded = sum;
    while (folded > 0xffff) {
      folded = (folded & 0xffff) + (folded >>> 16);
    }
    return (short) ~folded;
  }

  /** Fills in the checksum of an IPv4 header. */
  static void sealIpv4(MutableDirectBuffer bytes, int from, int length) {
    bytes.putShort(from + IPV4_FIELD, (short) 0);
    bytes.putShort(from + IPV4_FIELD, finish(add(0, bytes, from, length)), BIG_ENDIAN);
  }
}
