package dev.weir.benchmarks;

import dev.weir.api.Result;
import dev.weir.api.Simulation;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;

/**
 * Whether a simulation's cost is linear: a flood over a random graph, against the same with ten
 * times the messages, and with ten times the nodes and links. Either takes ten times the frames.
 */
public final class SimScaling {
  /** The size of the base case. */
  public static final int NODES = 200;

  /** The messages that the base case floods. */
  public static final int MESSAGES = 100;

  private static final int WARM_UP_ROUNDS = 2;
  private static final int ROUNDS = 5;

  private record Size(String name, int nodes, int messages) {}

  private SimScaling() {}

  /** Prints a Markdown table. Each ratio is the median over rounds that run all three in turn. */
  public static void main(String[] arguments) {
    List<Size> sizes =
        List.of(
            new Size("Base", NODES, MESSAGES),
            new Size("Ten times the frames", NODES, 10 * MESSAGES),
            new Size("Ten times the nodes", 10 * NODES, MESSAGES));
    double[][] seconds = new double[sizes.size()][ROUNDS];
    for (int round = -WARM_UP_ROUNDS; round < ROUNDS; round++) {
      for (int index = 0; index < sizes.size(); index++) {
        Size size = sizes.get(index);
        seconds[index][Math.max(0, round)] = seconds(size.nodes(), size.messages());
      }
    }
    System.out.println("| Flood | Nodes | Frames sent | Median time | Against the base |");
    System.out.println("|---|---|---|---|---|");
    for (int index = 0; index < sizes.size(); index++) {
      Size size = sizes.get(index);
      double[] own = seconds[index];
      double[] ratios =
          IntStream.range(0, ROUNDS).mapToDouble(round -> own[round] / seconds[0][round]).toArray();
      System.out.printf(
          Locale.ROOT,
          "| %s | %,d | %,d | %.0f ms | %.1f |%n",
          size.name(),
          size.nodes(),
          frames(size.nodes(), size.messages()),
          median(own) * 1000,
          median(ratios));
    }
  }

  /** Times one simulation, from reading its topology on, and checks that it did all its work. */
  public static double seconds(int nodes, int messages) {
    String topology =
        """
        protocol: flood
        limits: {steps: 1000000000}
        links: [{random: {nodes: %s, links: %s}, delay: 10ms, jitter: 2ms, rate: 10Mbit}]
        traffic: [{from: n1, to: all, size: 200, count: %s, every: 50ms}]
        """
            .formatted(nodes, 2 * nodes, messages);
    long startNs = System.nanoTime();
    Result result = Simulation.parse(topology).run();
    long tookNs = System.nanoTime() - startNs;
    if (result.delivery().ratio() != 1 || result.frames().sent() != frames(nodes, messages)) {
      throw new IllegalStateException("the flood did not reach every node: " + result.frames());
    }
    return tookNs / 1e9;
  }

  /** A flood uses both directions of every link, but the one back from each node it reaches. */
  public static long frames(int nodes, int messages) {
    return (4L * nodes - (nodes - 1)) * messages;
  }

  private static double median(double[] values) {
    return Arrays.stream(values).sorted().toArray()[values.length / 2];
  }
}
