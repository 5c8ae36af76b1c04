package dev.weir.internal.linux;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.function.Function;

/** What has been opened or changed, so that it can be undone in reverse order. One thread. */
public final class Resources implements AutoCloseable {
  private final Deque<Runnable> undo = new ArrayDeque<>();

  /** Makes something that keeps the resources, which are closed if making it fails. */
  public static <T> T handOver(Function<Resources, T> maker) {
    Resources resources = new Resources();
    try {
      return maker.apply(resources);
    } catch (RuntimeException problem) {
      resources.close();
      throw problem;
    }
  }

  /** Adds a step to {@link #close}. */
  public void onClose(Runnable step) {
    undo.push(step);
  }

  /** Keeps a new descriptor, or fails with "cannot {@code action}" on a negative errno. */
  public int descriptor(int fd, String action) {
    Native.check(fd, action);
    onClose(() -> Native.shim().close(fd));
    return fd;
  }

  /** Keeps a new mapping, likewise. */
  public long mapping(long address, long bytes, String action) {
    Native.check((int) Math.min(address, 0), action);
    onClose(() -> Native.shim().unmap(address, bytes));
    return address;
  }

  @Override
  public void close() {
    while (!undo.isEmpty()) {
      undo.pop().run();
    }
  }
}
