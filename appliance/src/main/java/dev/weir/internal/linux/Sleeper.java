package dev.weir.internal.linux;

import java.nio.ByteBuffer;
import org.agrona.concurrent.UnsafeBuffer;

/** Lets one thread sleep on descriptors, without allocating, and any other thread wake it. */
public final class Sleeper implements AutoCloseable {
  private static final int POLLFD_BYTES = 8;
  private static final int POLLFD_EVENTS = 4;
  private static final short POLLIN = 1;

  private final Shim shim = Native.shim();
  private final UnsafeBuffer pollfds;
  private final int event;
  private int count;
  private boolean closed;

  /** A sleeper for up to {@code capacity} descriptors. */
  public Sleeper(int capacity) {
    pollfds = new UnsafeBuffer(ByteBuffer.allocateDirect((capacity + 1) * POLLFD_BYTES));
    event = Native.check(shim.eventOpen(), "make an eventfd");
    watch(event);
  }

  /** Makes the next {@link #sleep} end when this descriptor is readable. */
  public void watch(int fd) {
    pollfds.putInt(count * POLLFD_BYTES, fd);
    pollfds.putShort(count * POLLFD_BYTES + POLLFD_EVENTS, POLLIN);
    count++;
  }

  /** Sleeps for at most the time given, and forgets what was watched. */
  public void sleep(long timeoutNs) {
    if (timeoutNs > 0) {
      shim.await(pollfds.addressOffset(), count, timeoutNs);
    }
    count = 1;
  }

  /** Ends the current or next sleep. */
  public synchronized void wake() {
    if (!closed) {
      shim.eventSignal(event);
    }
  }

  @Override
  public synchronized void close() {
    if (!closed) {
      closed = true;
      shim.close(event);
    }
  }
}
