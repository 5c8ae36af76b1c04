package dev.weir.internal.linux.socket;

import dev.weir.internal.linux.netdev.Link;
import dev.weir.internal.linux.netdev.PortClaim;
import dev.weir.internal.packet.FramePool;

/** AF_PACKET, which copies every frame and so lends the kernel nothing of the pool. */
record PacketDriver(FramePool pool) implements Driver {
  private static final int BUFFER_BYTES = 16 << 20;

  @Override
  public Sockets open(PortClaim claim, Link link, int queues, Drops drops) {
    return new PacketSockets(link, BUFFER_BYTES, pool, drops);
  }

  @Override
  public int reservedSegments() {
    return 0;
  }
}
