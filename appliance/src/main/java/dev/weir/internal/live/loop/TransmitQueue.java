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
  private final int[] ring;
  private int head;
  private int size;
  private long stalledSinceNs = FLOWING;
  private long refused;

  /** A queue that may keep {@code reserved} frames however low the pool is. */
  TransmitQueue(Port port, FramePool pool, Lateness lateness, int reserved) {
    this.port = port;
    this.pool = pool;
    this.lateness = lateness;
    this.reserved = reserved;
    ring = new int[pool.layout().segments()];
  }

  void add(int frame) {
    int tail = head + size++;
    ring[tail < ring.length ? tail : tail - ring.length] = frame;
  }

  /** Offers the port one burst, reclaims what it has sent, and says how much work that was. */
  int flush(long nowNs) {
    int taken = 0;
    if (size > 0) {
      taken = port.transmit(ring, head, Math.min(Math.min(size, BURST), ring.length - head));
      lateness.onSent(ring, head, taken, nowNs);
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
    for (int left = Math.min(excess, BURST); left > 0; left--) {
      lateness.onAbandoned(ring[head]);
      pool.free(ring[head]);
      remove(1);
      refused++;
    }
  }

  private void remove(int count) {
    size -= count;
    head += count;
    // Starting over whenever it is empty keeps the ring within a few cache lines.
    if (size == 0 || head == ring.length) {
      head = 0;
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
