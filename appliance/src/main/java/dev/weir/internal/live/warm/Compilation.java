package dev.weir.internal.live.warm;

import java.lang.management.CompilationMXBean;
import java.lang.management.ManagementFactory;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Tells when the JIT compiler has run out of work. One thread only. */
public final class Compilation {
  // A compilation is counted only when it ends, and the largest take nearly this long.
  private static final long WINDOW_NS = TimeUnit.MILLISECONDS.toNanos(600);
  private static final long QUIET_MS = 30;

  private final @Nullable CompilationMXBean compiler = ManagementFactory.getCompilationMXBean();
  private long sinceNs = System.nanoTime();
  private long compiledMs;

  /** Whether almost nothing has been compiled for a while. Ask often. */
  public boolean hasSettled() {
    if (compiler == null || !compiler.isCompilationTimeMonitoringSupported()) {
      return true;
    }
    long totalMs = compiler.getTotalCompilationTime();
    if (totalMs - compiledMs > QUIET_MS) {
      compiledMs = totalMs;
      sinceNs = System.nanoTime();
    }
    return System.nanoTime() - sinceNs >= WINDOW_NS;
  }
}
