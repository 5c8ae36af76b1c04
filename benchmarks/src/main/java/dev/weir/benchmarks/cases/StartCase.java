package dev.weir.benchmarks.cases;

import dev.weir.benchmarks.harness.Bench;
import dev.weir.benchmarks.harness.Case;
import dev.weir.benchmarks.harness.Child;
import dev.weir.benchmarks.harness.Network;
import dev.weir.benchmarks.harness.Row;
import dev.weir.benchmarks.harness.Samples;
import dev.weir.benchmarks.harness.Weir;
import java.util.List;

/** How long a script waits for {@code lab} and {@code status}. */
public final class StartCase implements Case {
  private static final String MARK = "the command runs";

  @Override
  public String name() {
    return "start";
  }

  @Override
  public String method() {
    return """
        Wall time from starting `bin/weir`: until the command of `lab --delay 20ms` prints, and until
        `status` has exited, asking a bridge under `--idle backoff`.
        """;
  }

  @Override
  public List<Row> run(Bench bench) {
    Samples lab = new Samples(" ms");
    Samples wholeLab = new Samples(" ms");
    Samples status = new Samples(" ms");
    try (Network network = Network.cabled()) {
      String socket = Weir.onXdp(bench, network, "--idle", "backoff").socket().toString();
      bench.interleave(
          () -> {
            long startNs = System.nanoTime();
            Child child =
                network.start(
                    bench.unpinned("bin/weir", "lab", "--delay", "20ms", "--", "echo", MARK));
            child.await(MARK);
            lab.add((System.nanoTime() - startNs) / 1e6);
            child.finish();
            wholeLab.add((System.nanoTime() - startNs) / 1e6);
          },
          () -> {
            long startNs = System.nanoTime();
            network.start(bench.unpinned("bin/weir", "status", "--socket", socket)).finish();
            status.add((System.nanoTime() - startNs) / 1e6);
          });
    }
    boolean packaged = System.getenv().getOrDefault("WEIR_CLASSPATH", "").isEmpty();
    String caveat = packaged ? "" : "from loose classes, without the launcher's class archive";
    return List.of(
        new Row("Start-up of `lab`", lab)
            .note(wholeLab.brief() + " until it has exited")
            .note(caveat),
        new Row("`status`, start to end", status).note(caveat));
  }
}
