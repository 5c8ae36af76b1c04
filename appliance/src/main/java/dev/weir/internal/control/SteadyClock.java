package dev.weir.internal.control;

import java.time.Instant;
import java.util.function.LongSupplier;

/**
 * The date as it would be if nobody had set the clock since the bridge started. TTLs count on it,
 * and are turned into wall-clock dates only to be shown or saved. Thread-safe.
 */
public final class SteadyClock {
  private final LongSupplier wallMs;
  private final LongSupplier monotonicNs;
  private final long startMs;
  private final long startNs;

  /** On the system's two clocks. */
  public SteadyClock() {
    this(System::currentTimeMillis, System::nanoTime);
  }

  SteadyClock(LongSupplier wallMs, LongSupplier monotonicNs) {
    this.wallMs = wallMs;
    this.monotonicNs = monotonicNs;
    startMs = wallMs.getAsLong();
    startNs = monotonicNs.getAsLong();
  }

  long nowMs() {
    return startMs + (monotonicNs.getAsLong() - startNs) / 1_000_000;
  }

  /** How far the wall clock has been set forward, to the nearest tenth of a second. */
  long stepMs() {
    return Math.round((wallMs.getAsLong() - nowMs()) / 100.0) * 100;
  }

  /** One of this clock's times by the wall clock, to the second, as ISO 8601. */
  String date(long steadyMs) {
    return Instant.ofEpochSecond((steadyMs + stepMs()) / 1000).toString();
  }
}
