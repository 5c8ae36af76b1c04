package dev.weir.benchmarks.cases;

import static dev.weir.benchmarks.SimScaling.MESSAGES;
import static dev.weir.benchmarks.SimScaling.NODES;

import dev.weir.benchmarks.SimScaling;
import dev.weir.benchmarks.harness.Bench;
import dev.weir.benchmarks.harness.Case;
import dev.weir.benchmarks.harness.Child;
import dev.weir.benchmarks.harness.Row;
import dev.weir.benchmarks.harness.Samples;
import java.util.List;

/** Whether a simulation's cost grows in line with its size. */
public final class SimCase implements Case {
  private static final int ABOUT_TEN = 15;

  @Override
  public String name() {
    return "sim";
  }

  @Override
  public String method() {
    return """
        %d messages flooded over %d nodes and twice as many random links, timed from reading the
        topology, in one warmed JVM with the options of `weir sim`. Every node must get every message.
        Ten times the work is to cost about ten times as much, which is taken as at most %d.
        """
        .formatted(MESSAGES, NODES, ABOUT_TEN);
  }

  @Override
  public List<Row> run(Bench bench) {
    Samples base = new Samples(" ms");
    Samples frames = new Samples(" ms");
    Samples nodes = new Samples(" ms");
    try (Child timer =
        new Child(new ProcessBuilder(bench.unpinned("benchmarks/java", "SimTimer")))) {
      millis(timer, NODES, 10 * MESSAGES);
      millis(timer, NODES, MESSAGES);
      bench.interleave(
          () -> frames.add(millis(timer, NODES, 10 * MESSAGES)),
          () -> base.add(millis(timer, NODES, MESSAGES)),
          () -> nodes.add(millis(timer, 10 * NODES, MESSAGES)));
    }
    String peer = "%,d frames".formatted(SimScaling.frames(NODES, MESSAGES));
    return List.of(
        new Row("Simulating ten times the frames", frames).beside(peer, base).atMost(ABOUT_TEN),
        new Row("Simulating ten times the nodes and links", nodes)
            .beside(peer, base)
            .atMost(ABOUT_TEN));
  }

  private static double millis(Child timer, int nodes, int messages) {
    timer.tell(nodes + " " + messages);
    return 1000 * Double.parseDouble(timer.await(" seconds").split(" ")[0]);
  }
}
