package dev.weir.benchmarks.cases;

import dev.weir.benchmarks.harness.Bench;
import dev.weir.benchmarks.harness.Case;
import dev.weir.benchmarks.harness.Network;
import dev.weir.benchmarks.harness.Proc;
import dev.weir.benchmarks.harness.Row;
import dev.weir.benchmarks.harness.Samples;
import dev.weir.benchmarks.harness.Weir;
import java.util.List;
import java.util.function.DoubleSupplier;

/** What a bridge costs while nothing crosses it. */
public final class IdleCase implements Case {
  private static final long SETTLE_NS = 300_000_000;

  @Override
  public String name() {
    return "idle";
  }

  @Override
  public String method() {
    return """
        Resident memory is `VmRSS` of a new bridge with no options, just after "ready". CPU is the
        scheduler's time for all threads of one bridge, over 0.5 s a round, from 2 s after "ready".
        """;
  }

  @Override
  public List<Row> run(Bench bench) {
    Samples resident = new Samples(" MiB");
    Samples proportional = new Samples(" MiB");
    bench.interleave(
        () -> {
          try (Network network = Network.cabled()) {
            String folder = "/proc/" + Weir.onXdp(bench, network).process().pid();
            Bench.sleepNs(SETTLE_NS);
            resident.add(Proc.mebibytes(folder + "/status", "VmRSS:"));
            proportional.add(Proc.mebibytes(folder + "/smaps_rollup", "Pss:"));
          }
        });
    Samples cpu = new Samples("% of a core");
    try (Network network = Network.cabled()) {
      long pid = Weir.onXdp(bench, network, "--idle", "backoff").process().pid();
      Bench.sleepNs(bench.millis(2000) * 1_000_000L);
      bench.interleave(
          () -> {
            DoubleSupplier cores = Proc.watchProcess(pid);
            Bench.sleepNs(bench.millis(500) * 1_000_000L);
            cpu.add(100 * cores.getAsDouble());
          });
    }
    return List.of(
        new Row("Idle default bridge, resident", resident)
            .atMost(512)
            .note(proportional.brief() + " with pages that are mapped twice counted once (PSS)"),
        new Row("Idle CPU under `--idle backoff`", cpu));
  }
}
