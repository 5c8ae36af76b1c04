package dev.weir.internal.linux.socket;

import dev.weir.internal.linux.netdev.Link;
import dev.weir.internal.linux.netdev.PortClaim;

/** Opens the sockets of a wire's ports. It takes nothing from the pool, so any one thread may. */
interface Driver {
  /** Opens a port, or throws a FailureException and leaves nothing open. */
  Sockets open(PortClaim claim, Link link, int queues, Drops drops);

  /** The most segments that one port's rings keep. */
  int reservedSegments();
}
