package dev.weir.internal.fuzz;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;

/** Well-formed frames for a fuzzer to start from. Their checksums are not filled in. */
public final class SampleFrames {
  private static final String MACS = "020000000002 020000000001 ";
  private static final String IPV4_HOSTS = " 0000 0a000001 0a000002 ";
  private static final String IPV6_HOSTS =
      " fd" + "00".repeat(14) + "01 fd" + "00".repeat(14) + "02 ";
  private static final String SYN = "2710 0050 00000001 00000000 5002 ffff 0000 0000";
  private static final String QUIC_INITIAL = "2af8 01bb 0564 0000 c0 00000001 04 01020304 00";

  private SampleFrames() {}

  /** An IPv4 UDP frame of a length. */
  public static byte[] udp(int length) {
    byte[] frame =
        frame("0800 4500 0000 0001 0000 4011" + IPV4_HOSTS + "2af8 0009 0000 0000", length);
    ByteBuffer.wrap(frame).putShort(16, (short) (length - 14)).putShort(38, (short) (length - 34));
    return frame;
  }

  /** TCP, UDP, QUIC and ICMP, with tags, extension headers and fragments, and ARP. */
  public static List<byte[]> all() {
    return List.of(
        udp(60),
        udp(1514),
        frame("0800 4500 0028 0001 4000 4006" + IPV4_HOSTS + SYN, 54),
        frame(
            "0800 4502 05dc 0001 4000 4006" + IPV4_HOSTS + "2af9 0050 00000001 00000001 5011",
            1514),
        frame(
            "0800 4500 0028 0001 4000 4006 0000 0a000002 0a000001 0050 2710 00000009 00000002 5012",
            54),
        frame(
            "88a8 0001 8100 0002 0800 4600 002c 0001 0000 4006" + IPV4_HOSTS + "01010100" + SYN,
            66),
        frame("0800 4500 0024 0007 2000 4011" + IPV4_HOSTS + "2ee0 0009 0020 0000", 50),
        frame("0800 4500 0024 0007 0002 4011" + IPV4_HOSTS, 50),
        frame("0800 4500 001c 0001 0000 4001" + IPV4_HOSTS + "0800 0000 0001 0001", 42),
        frame("86dd 60000000 0564 11 40" + IPV6_HOSTS + QUIC_INITIAL, 1434),
        frame(
            "86dd 60000000 0024 00 40" + IPV6_HOSTS + "2c00 0104 00000000 0600 0001 00000007" + SYN,
            90),
        frame("86dd 60000000 0018 3a ff" + IPV6_HOSTS + "8700", 78),
        frame("0806 0001 0800 0604 0001", 42));
  }

  private static byte[] frame(String afterAddresses, int length) {
    return Arrays.copyOf(HexFormat.of().parseHex((MACS + afterAddresses).replace(" ", "")), length);
  }
}
