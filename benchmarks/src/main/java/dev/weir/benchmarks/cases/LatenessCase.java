package dev.weir.benchmarks.cases;

import dev.weir.benchmarks.harness.Bench;
import dev.weir.benchmarks.harness.Case;
import dev.weir.benchmarks.harness.Network;
import dev.weir.benchmarks.harness.Probe;
import dev.weir.benchmarks.harness.Row;
import dev.weir.benchmarks.harness.Samples;
import dev.weir.benchmarks.harness.Weir;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

/** Whether starting, and being changed, make a bridge late. */
public final class LatenessCase implements Case {
  private static final int SECOND_MS = 1000;
  private static final int APPLIES = 100;
  private static final int DELAY_MS = 1;

  // A little under a hundredth of a second, so that the last is answered within the second.
  private static final long APPLY_INTERVAL_NS = 9_500_000;

  @Override
  public String name() {
    return "lateness";
  }

  @Override
  public String method() {
    return """
        The prober of `delay`, started as a new bridge prints "ready", through `--delay 1ms --rate
        10Gbit`. The third second is the steady state. In the fourth, 100 applies come over the control
        socket, each with another queue limit. Lateness is a frame's error less the least error seen,
        which is the time that the veths take.
        """;
  }

  @Override
  public List<Row> run(Bench bench) {
    Samples first = new Samples(" µs");
    Samples steady = new Samples(" µs");
    Samples applying = new Samples(" µs");
    Samples applies = new Samples("");
    // So that this program's own first requests are not what is slow. Each round's bridge is new.
    try (Network network = Network.cabled()) {
      apply(Weir.onXdp(bench, network, "--idle", "backoff"));
    }
    bench.interleave(
        () -> {
          try (Network network = Network.cabled()) {
            Probe probe = new Probe(bench, network);
            Weir weir = Weir.onXdp(bench, network, "--delay", DELAY_MS + "ms", "--rate", "10Gbit");
            Samples atFirst = probe.errors(SECOND_MS, DELAY_MS);
            probe.errors(bench.millis(SECOND_MS), DELAY_MS);
            Samples settled = probe.errors(bench.millis(SECOND_MS), DELAY_MS);
            CompletableFuture<Integer> made = CompletableFuture.supplyAsync(() -> apply(weir));
            Samples changed = probe.errors(SECOND_MS, DELAY_MS);
            applies.add(made.join());
            first.add(Probe.latenessP99(atFirst, settled));
            steady.add(Probe.latenessP99(settled, settled));
            applying.add(Probe.latenessP99(changed, settled));
          }
        });
    return List.of(
        new Row("p99 lateness in the first second after \"ready\"", first)
            .beside("steady", steady)
            .atMost(2),
        new Row("p99 lateness in a second that holds 100 applies", applying)
            .beside("steady", steady)
            .atMost(2)
            .judge("all applied", applies.median() == APPLIES)
            .note(applies + " applies within the second"));
  }

  /** Returns how many were in force within the second. */
  private static int apply(Weir weir) {
    long startNs = System.nanoTime();
    for (int made = 0; made < APPLIES; made++) {
      Bench.sleepNs(startNs + made * APPLY_INTERVAL_NS - System.nanoTime());
      weir.apply(Map.of("delay", DELAY_MS + "ms", "rate", "10Gbit", "queue", (1000 + made) + "p"));
      if (System.nanoTime() - startNs > SECOND_MS * 1_000_000L) {
        return made;
      }
    }
    return APPLIES;
  }
}
