package dev.weir.internal.record.pcap;

/** The numbers of the pcapng format that both its reader and its writer use. */
final class Pcapng {
  static final int SECTION = 0x0a0d0d0a;
  static final int BYTE_ORDER_MAGIC = 0x1a2b3c4d;
  static final int INTERFACE = 1;
  static final int OBSOLETE_PACKET = 2;
  static final int SIMPLE_PACKET = 3;
  static final int ENHANCED_PACKET = 6;

  static final int END_OF_OPTIONS = 0;
  static final int COMMENT = 1;
  static final int INTERFACE_NAME = 2;
  static final int PACKET_FLAGS = 2;
  static final int APPLICATION = 4;
  static final int TIME_RESOLUTION = 9;
  static final int TIME_OFFSET = 14;

  private Pcapng() {}

  /** A length rounded up to whole 32-bit words. */
  static int padded(int length) {
    return (length + 3) & ~3;
  }
}
