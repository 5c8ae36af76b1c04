package dev.weir.internal.live.loop;

import dev.weir.internal.packet.FramePool;
import dev.weir.internal.packet.Port;
import java.util.concurrent.TimeUnit;

/**
 * Owns the frames that are due at one port and that it has not yet taken. Any number may fall due
 * at once, as when a freeze ends, so the queue can borrow whatever the pool has free. It gives up
 * on its oldest frames when the pool runs low or the port stalls. Packet thread only.
 */
final class TransmitQueue {
  /** How long a port may take nothing before its frames are given up. */
  static final long STALL_NS = TimeUnit.SECONDS.toNanos(1);

  private static final int BURST = 2 * PollLoop.BATCH;
  private static final long FLOWING = -1;

  private final Port port;
  private final FramePool pool;
  private final Lateness lateness;
  private final int reserved;

  // The oldest frames lie in an array, as a port takes them; any more are chained behind.
  private final int[] burst = new int[BURST];
  private final int[] chain;
  private int burstSize;
  private int firstChained;
  private int lastChained;
  private int size;
  private long stalledSinceNs = FLOWING;
  private long refused;

  /**
   * A queue that may keep {@code reserved} frames however low the pool is.
   *
   * @param chain an entry for each segment; a frame waits for one port, so queues may share it
   */
  TransmitQueue(Port port, FramePool pool, Lateness lateness, int reserved, int[] chain) {
    this.port = port;
    this.pool = pool;
    this.lateness = lateness;
    this.reserved = reserved;
    this.chain = chain;
  }

  void add(int frame) {
    if (size < BURST) {
      burst[burstSize++] = frame;
    } else {
      if (size == BURST) {
        firstChained = frame;
      } else {
        chain[lastChained] = frame;
      }
      lastChained = frame;
    }
    size++;
  }

  /** Offers the port one burst, reclaims what it has sent, and says how much work that was. */
  int flush(long nowNs) {
    int taken = 0;
    if (size > 0) {
      taken = port.transmit(burst, 0, burstSize);
      lateness.onSent(burst, 0, taken, nowNs);
      remove(taken);
      if (taken > 0) {
        stalledSinceNs = FLOWING;
      } else if (stalledSinceNs == FLOWING) {
        stalledSinceNs = nowNs;
      }
      if (size > 0) {
        shed(nowNs);
      }
    }
    return taken + port.reclaim();
  }

  private void shed(long nowNs) {
    int excess = 0;
    if (isStalled() && nowNs - stalledSinceNs > STALL_NS) {
      excess = size;
    } else if (size > reserved) {
      excess = Math.min(size - reserved, 2 * reserved - pool.source().available());
    }
    int abandoned = Math.max(0, Math.min(excess, burstSize));
    for (int index = 0; index < abandoned; index++) {
      lateness.onAbandoned(burst[index]);
      pool.free(burst[index]);
    }
    remove(abandoned);
    refused += abandoned;
  }

  private void remove(int count) {
    size -= count;
    burstSize -= count;
    System.arraycopy(burst, count, burst, 0, burstSize);
    while (burstSize < Math.min(size, BURST)) {
      burst[burstSize++] = firstChained;
      firstChained = chain[firstChained];
    }
  }

  Port port() {
    return port;
  }

  int size() {
    return size;
  }

  /** Whether the port took nothing the last time it was offered frames. */
  boolean isStalled() {
    return stalledSinceNs != FLOWING;
  }

  long refused() {
    return refused;
  }
}
