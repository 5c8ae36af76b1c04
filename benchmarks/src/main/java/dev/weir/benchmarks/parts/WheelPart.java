package dev.weir.benchmarks.parts;

import dev.weir.internal.timer.TimerWheel;
import java.util.SplittableRandom;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Setup;

/** The wheel, with a steady number of timers that are each up to a millisecond away. */
public class WheelPart extends Parts {
  private static final int SPAN_NS = 1_000_000;

  @Param({"1024", "100000"})
  public int timers;

  private final SplittableRandom random = new SplittableRandom(1);
  private TimerWheel wheel = new TimerWheel(1);

  @Setup
  public void fill() {
    wheel = new TimerWheel(timers);
    for (int node = 0; node < timers; node++) {
      wheel.schedule(node, random.nextInt(SPAN_NS));
    }
  }

  /** Fires the earliest timer and sets it again. */
  @Benchmark
  public int fireAndSchedule() {
    int node = wheel.poll(TimerWheel.NEVER - 1);
    wheel.schedule(node, wheel.deadlineNs(node) + random.nextInt(SPAN_NS));
    return node;
  }
}
