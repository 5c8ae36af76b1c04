package dev.weir.benchmarks;

import dev.weir.internal.engine.Capacities;
import dev.weir.internal.engine.Summary;
import dev.weir.internal.linux.Affinity;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Prints how many frames a second come out of the engine alone, a line for each window:
 *
 * <pre>
 * benchmarks/java EngineRate flows-1k|not-plain|flows-100k|held-1m|new-flows [SECONDS [WINDOWS]]
 * </pre>
 */
public final class EngineRate {
  private static final long MIB = 1 << 20;
  private static final int FILTERS = 10;
  private static final int BURSTS_PER_CALL = 64;
  private static final long LEAST_WARM_FRAMES = 3_000_000;
  private static final long LEAST_WARM_NS = 1_200_000_000;

  /** A case. No flows means that every frame opens one. */
  private record Work(
      String name, String profile, int flows, int maxFlows, long memoryBytes, long leastHeld) {}

  private static final int TABLE = Capacities.DEFAULT_MAX_FLOWS;
  private static final List<Work> CASES =
      List.of(
          new Work("flows-1k", Workload.profile("1ms"), Workload.FLOWS, TABLE, 256 * MIB, 9_000),
          new Work(
              "not-plain",
              Workload.profileOffTheExpress("1ms"),
              Workload.FLOWS,
              TABLE,
              256 * MIB,
              9_000),
          new Work("flows-100k", Workload.profile("1ms"), 100_000, 2 * TABLE, 256 * MIB, 9_000),
          new Work(
              "held-1m", Workload.profile("101ms"), Workload.FLOWS, TABLE, 3072 * MIB, 1_000_000),
          new Work("new-flows", tenFilters(), 0, TABLE, 256 * MIB, 9_000));

  private EngineRate() {}

  /** Runs one case. */
  public static void main(String[] args) {
    List<Work> named =
        CASES.stream().filter(work -> args.length > 0 && work.name().equals(args[0])).toList();
    if (named.isEmpty()) {
      String names = CASES.stream().map(Work::name).collect(Collectors.joining("|"));
      System.err.println("usage: EngineRate " + names + " [SECONDS [WINDOWS]]");
      System.exit(2);
    }
    double seconds = args.length > 1 ? Double.parseDouble(args[1]) : 1;
    measure(named.get(0), (long) (seconds * 1e9), args.length > 2 ? Integer.parseInt(args[2]) : 1);
  }

  private static void measure(Work work, long windowNs, int windows) {
    try (MemoryDriver driver =
        new MemoryDriver(work.profile(), work.maxFlows(), work.memoryBytes())) {
      long warmNs = System.nanoTime() + LEAST_WARM_NS;
      while (driver.departed() < LEAST_WARM_FRAMES || System.nanoTime() < warmNs) {
        drive(driver, work.flows());
      }
      // Only now, or compiler threads started from this one would share its CPU.
      Affinity.pin(Affinity.preferredCpu());
      double[] mpps = new double[windows];
      for (int window = 0; window < windows; window++) {
        long before = driver.departed();
        long startNs = System.nanoTime();
        long elapsedNs = 0;
        while (elapsedNs < windowNs) {
          elapsedNs = drive(driver, work.flows()) - startNs;
        }
        mpps[window] = 1e3 * (driver.departed() - before) / elapsedNs;
      }
      String facts = verify(work, driver.summary());
      for (double rate : mpps) {
        System.out.printf(Locale.ROOT, "%.3f Mpps; %s%n", rate, facts);
      }
    }
  }

  /** Reads the clock once a burst, as the poll loop must, and returns the last reading. */
  private static long drive(MemoryDriver driver, int flows) {
    long nowNs = 0;
    for (int burst = 0; burst < BURSTS_PER_CALL; burst++) {
      if (flows == 0) {
        driver.burstOfNewFlows();
      } else {
        driver.burst(flows);
      }
      nowNs = System.nanoTime();
    }
    return nowNs;
  }

  private static String verify(Work work, Summary summary) {
    long held = summary.frames().held();
    if (held < work.leastHeld()) {
      throw new IllegalStateException("only " + held + " frames were held");
    }
    if (work.flows() > 0) {
      return Workload.verify(summary, work.flows())
          + String.format(Locale.ROOT, ", %,d held", held);
    }
    long matched = summary.profiles().get(FILTERS - 1).flows();
    if (matched != summary.frames().received()) {
      throw new IllegalStateException("not every frame opened a flow of the last profile");
    }
    return "every frame opens a flow, evicts one and matches only the tenth filter";
  }

  private static String tenFilters() {
    String profile = "  - {name: p%s, match: %s, both: {delay: 1ms}}\n";
    return IntStream.range(1, FILTERS)
            .mapToObj(n -> profile.formatted(n, "net 10.0.0.0/8 and port " + n))
            .collect(Collectors.joining("", "profiles:\n", ""))
        + profile.formatted(FILTERS, "udp dst port 9000");
  }
}
