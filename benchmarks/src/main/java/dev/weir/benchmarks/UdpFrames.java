package dev.weir.benchmarks;

import static java.nio.ByteOrder.BIG_ENDIAN;

import dev.weir.internal.packet.FramePool;
import org.agrona.concurrent.UnsafeBuffer;

/** Writes the 64-byte UDP frame of a numbered flow, as a NIC would into a buffer. */
public final class UdpFrames {
  private static final int FIRST_CLIENT = 0x0A00_0000;
  private static final int SERVER = 0xC612_0001;
  private static final int SERVER_PORT = 9000;
  private static final int IP_BYTES = Workload.FRAME_BYTES - 14;
  private static final int FIXED_SUM =
      0x4500 + IP_BYTES + 0x4000 + 0x4011 + (SERVER >>> 16) + (SERVER & 0xffff);

  private UdpFrames() {}

  /** A new frame of a flow below 2^24, which has a source address and port of its own. */
  public static int allocate(FramePool pool, int flow) {
    int frame = pool.allocate(Workload.FRAME_BYTES);
    if (frame == FramePool.NONE) {
      throw new IllegalStateException("the pool is too small for this work");
    }
    int client = FIRST_CLIENT + flow;
    int sum = FIXED_SUM + (client >>> 16) + (client & 0xffff);
    sum = (sum & 0xffff) + (sum >>> 16);
    long checksum = ~(sum + (sum >>> 16)) & 0xffff;
    long clientPort = 1024 + (flow & 0x7fff);

    UnsafeBuffer bytes = pool.buffer(frame);
    int at = pool.offset(frame);
    bytes.putLong(at, 0x0200_0000_0002_0200L, BIG_ENDIAN);
    bytes.putLong(at + 8, 0x0000_0001_0800_4500L, BIG_ENDIAN);
    bytes.putLong(at + 16, (long) IP_BYTES << 48 | 0x4000_4011L, BIG_ENDIAN);
    bytes.putLong(at + 24, checksum << 48 | (long) client << 16 | SERVER >>> 16, BIG_ENDIAN);
    bytes.putLong(
        at + 32,
        (long) SERVER << 48 | clientPort << 32 | SERVER_PORT << 16 | (IP_BYTES - 20),
        BIG_ENDIAN);
    // No UDP checksum (RFC 768); the payload is whatever the buffer held.
    bytes.putLong(at + 40, 0);
    return frame;
  }
}
