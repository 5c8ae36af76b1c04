package dev.weir.benchmarks.cases;

import dev.weir.benchmarks.harness.Bench;
import dev.weir.benchmarks.harness.Case;
import dev.weir.benchmarks.harness.Network;
import dev.weir.benchmarks.harness.Probe;
import dev.weir.benchmarks.harness.Row;
import dev.weir.benchmarks.harness.Samples;
import dev.weir.benchmarks.harness.Weir;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** How far a rate limit is from what was asked, seen from outside. */
public final class RateCase implements Case {
  private static final long MEGABIT = 1_000_000;
  private static final long BEYOND_ANY_PORT = 100_000 * MEGABIT;
  private static final double NEARLY_ALL = 0.9;
  private static final int FULL_BYTES = 1514;
  private static final int SHORT_BYTES = 100;
  private static final int MOST_FRAMES = 80_000;
  private static final int FILL_INTERVAL_NS = 4000;

  @Override
  public String name() {
    return "rate";
  }

  @Override
  public String method() {
    return """
        The prober fills an unlimited queue while the link all but stands still; then the rate is applied
        and the queue drains for up to 0.5 s, so the generator is never the limit. The rate is the median
        over pairs of frames from the first and last quarter, by the kernel's receive stamps. Frames have
        1,514 bytes, or 100 at 50 kbit/s. What the ports carry is how fast it drains at 100 Gbit/s,
        taken anew in each round.
        """;
  }

  @Override
  public List<Row> run(Bench bench) {
    try (Network network = Network.cabled()) {
      Probe probe = new Probe(bench, network);
      Weir weir = Weir.onXdp(bench, network);
      Samples carried = new Samples(" Mbit/s");
      Samples atTop = new Samples("%");
      Map<Long, Samples> errors = new TreeMap<>();
      List<Runnable> contenders = new ArrayList<>();
      for (long rate : new long[] {50_000, 2 * MEGABIT, 100 * MEGABIT, 1000 * MEGABIT}) {
        Samples error = new Samples("%");
        errors.put(rate, error);
        contenders.add(() -> error.add(percentOff(bench, weir, probe, rate)));
      }
      contenders.add(
          () -> {
            double most = drain(bench, weir, probe, BEYOND_ANY_PORT) / MEGABIT;
            carried.add(most);
            atTop.add(percentOff(bench, weir, probe, (long) (NEARLY_ALL * most) * MEGABIT));
          });
      bench.interleave(contenders.toArray(Runnable[]::new));

      List<Row> rows = new ArrayList<>();
      errors.forEach(
          (rate, error) -> rows.add(new Row("Rate error at " + describe(rate), error).atMost(0.1)));
      rows.add(
          new Row("Rate error at 90% of what the ports carry", atTop)
              .atMost(0.1)
              .note("they carry " + carried));
      return rows;
    }
  }

  private static double percentOff(Bench bench, Weir weir, Probe probe, long rate) {
    return 100 * Math.abs(drain(bench, weir, probe, rate) / rate - 1);
  }

  /** The bits a second that arrive from a full queue under a rate. */
  private static double drain(Bench bench, Weir weir, Probe probe, long rate) {
    int bytes = rate < MEGABIT ? SHORT_BYTES : FULL_BYTES;
    double seconds = bench.millis(500) / 1e3;
    int count = (int) Math.min(seconds * rate / Byte.SIZE / bytes, MOST_FRAMES * 2 * seconds);
    weir.apply(Map.of("rate", "1kbit", "queue", "unlimited"));
    probe.send(count, FILL_INTERVAL_NS, bytes, 1);
    weir.apply(Map.of("rate", rate + "bit", "queue", "unlimited"));
    // The first may have been partly sent, or have left, before the rate changed.
    long[] arrivalsNs =
        probe.collect().stream()
            .filter(Probe.Times::arrived)
            .mapToLong(Probe.Times::receivedNs)
            .skip(1)
            .toArray();
    Bench.require(arrivalsNs.length > count / 4, "few frames came out at " + describe(rate));
    int apart = arrivalsNs.length * 3 / 4;
    Samples rates = new Samples(" bit/s");
    for (int first = 0; first + apart < arrivalsNs.length; first++) {
      rates.add(1e9 * apart * bytes * Byte.SIZE / (arrivalsNs[first + apart] - arrivalsNs[first]));
    }
    return rates.median();
  }

  private static String describe(long rate) {
    return rate < MEGABIT ? rate / 1000 + " kbit/s" : "%,d Mbit/s".formatted(rate / MEGABIT);
  }
}
