package dev.weir.benchmarks.cases;

import dev.weir.benchmarks.harness.Bench;
import dev.weir.benchmarks.harness.Child;
import dev.weir.benchmarks.harness.Row;
import dev.weir.benchmarks.harness.Samples;

/** Rounds of one of {@link dev.weir.benchmarks.EngineRate}'s cases, each in a new JVM. */
final class EngineRounds implements Runnable {
  private static final String UNIT = " Mpps; ";

  private final Bench bench;
  private final String name;
  private final Samples rates;
  private String facts = "";

  EngineRounds(Bench bench, String name, String unit) {
    this.bench = bench;
    this.name = name;
    rates = new Samples(unit);
  }

  @Override
  public void run() {
    String seconds = "" + bench.millis(600) / 1e3;
    ProcessBuilder program =
        new ProcessBuilder(bench.unpinned("benchmarks/java", "EngineRate", name, seconds));
    try (Child child = new Child(program)) {
      String[] parts = child.await(UNIT).split(UNIT);
      child.finish();
      rates.add(Double.parseDouble(parts[0]));
      facts = parts[1];
    }
  }

  Samples rates() {
    return rates;
  }

  Row row(String work) {
    return new Row(work, rates).note(facts);
  }
}
