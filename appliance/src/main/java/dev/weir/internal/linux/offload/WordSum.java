package dev.weir.internal.linux.offload;

import org.agrona.DirectBuffer;
import org.agrona.UnsafeApi;

/**
 * One's complement sums of whole payloads. They are kept in the machine's byte order, which RFC
 * 1071 allows, so a sum is read and stored without swapping and a plain number goes through {@link
 * #of}.
 */
final class WordSum {
  private static final long LOW_HALF = 0xffff_ffffL;

  private WordSum() {}

  /** What a 16-bit number in network order adds to a sum. */
  static int of(int number) {
    return Character.reverseBytes((char) number);
  }

  /** The unfolded sum of a range. */
  static long over(DirectBuffer buffer, int offset, int length) {
    buffer.boundsCheck(offset, length);
    byte[] base = buffer.byteArray();
    long address = buffer.addressOffset() + offset;
    // The low halves are what is left of the wrapping total after the high halves.
    long total = 0;
    long high = 0;
    int words = length >>> 3;
    for (int i = 0; i < words; i++) {
      long word = UnsafeApi.getLong(base, address + ((long) i << 3));
      total += word;
      high += word >>> 32;
    }
    long sum = total - (high << 32) + high;
    for (int i = words << 3; i < length; i++) {
      sum += (UnsafeApi.getByte(base, address + i) & 0xff) << ((i & 1) << 3);
    }
    return sum;
  }

  /** A sum in 16 bits. */
  static int fold(long sum) {
    long folded = (sum & LOW_HALF) + (sum >>> 32);
    folded = (folded & 0xffff) + (folded >>> 16);
    folded = (folded & 0xffff) + (folded >>> 16);
    return (int) ((folded & 0xffff) + (folded >>> 16));
  }

  /** The checksum field for a sum. UDP keeps zero for "none" (RFC 768). */
  static short checksum(long sum, boolean udp) {
    short checksum = (short) ~fold(sum);
    return checksum == 0 && udp ? -1 : checksum;
  }
}
