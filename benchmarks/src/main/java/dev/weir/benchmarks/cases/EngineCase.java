package dev.weir.benchmarks.cases;

import dev.weir.benchmarks.harness.Bench;
import dev.weir.benchmarks.harness.Case;
import dev.weir.benchmarks.harness.Network;
import dev.weir.benchmarks.harness.Row;
import dev.weir.benchmarks.harness.Samples;
import dev.weir.benchmarks.harness.Testpmd;
import java.util.List;

/** The engine with no ports, beside testpmd with none. */
public final class EngineCase implements Case {
  @Override
  public String name() {
    return "engine";
  }

  @Override
  public String method() {
    return """
        The frames, profile and checks of `memif`, in a JVM with the bridge's options. For each burst
        the driver allocates 32 frames, in buffers laid out as DPDK's, writes their headers, reads the
        clock, accepts, advances and frees what came out; that is what is counted, for 0.6 s after a
        warm-up. Engine time is virtual, at 10 Mpps, so 1 ms holds 10,000 frames and 101 ms a million on
        any machine. The links that are not plain have an MTU as well, which no frame reaches. testpmd
        swaps addresses on one `net_null` port, and its own counter is read.
        """;
  }

  @Override
  public List<Row> run(Bench bench) {
    Samples macswap = new Samples(" Mpps");
    EngineRounds usual = new EngineRounds(bench, "flows-1k", " Mpps");
    EngineRounds manyFlows = new EngineRounds(bench, "flows-100k", " Mpps");
    EngineRounds manyHeld = new EngineRounds(bench, "held-1m", " Mpps");
    EngineRounds notPlain = new EngineRounds(bench, "not-plain", " Mpps");
    bench.interleave(() -> macswap.add(macswap(bench)), usual, manyFlows, manyHeld, notPlain);
    return List.of(
        usual
            .row("The engine alone on the same work")
            .beside("testpmd macswap", macswap)
            .atLeast(0.6),
        manyFlows.row("With 100,000 flows").beside("1,024 flows", usual.rates()).atLeast(0.5),
        manyHeld
            .row("With a million frames held")
            .beside("10,000 held", usual.rates())
            .atLeast(0.5),
        notPlain.row("On links that are not plain").beside("plain", usual.rates()));
  }

  private static double macswap(Bench bench) {
    try (Network network = new Network()) {
      Testpmd testpmd = new Testpmd(bench, network, "macswap", List.of("net_null0,size=64"));
      Bench.sleepNs(100_000_000);
      testpmd.framesPerSecond();
      Bench.sleepNs(bench.millis(600) * 1_000_000L);
      return testpmd.framesPerSecond() / 1e6;
    }
  }
}
