package dev.weir.benchmarks.harness;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** Measurements of one thing, in the order they were taken. */
public final class Samples {
  private static final MathContext DIGITS = new MathContext(3);

  private final String unit;
  private final List<Double> values = new ArrayList<>();

  /** None yet. The unit is written straight after a number, so most begin with a space. */
  public Samples(String unit) {
    this.unit = unit;
  }

  /** Adds one, which must be a number. */
  public Samples add(double value) {
    Bench.require(Double.isFinite(value), "a measurement came to " + value + unit);
    values.add(value);
    return this;
  }

  /** Each of these over the one from the same round. */
  public Samples over(Samples others) {
    Samples ratios = new Samples("×");
    for (int round = 0; round < values.size(); round++) {
      ratios.add(values.get(round) / others.values.get(round));
    }
    return ratios;
  }

  public double median() {
    return percentile(50);
  }

  public double min() {
    return percentile(0);
  }

  public double max() {
    return percentile(100);
  }

  /** Interpolates between the two nearest. */
  public double percentile(double percent) {
    double[] sorted = values.stream().mapToDouble(Double::doubleValue).sorted().toArray();
    double rank = percent / 100 * (sorted.length - 1);
    double below = sorted[(int) rank];
    return below + (rank % 1) * (sorted[(int) Math.ceil(rank)] - below);
  }

  /** Another value in this unit. */
  public String withUnit(double value) {
    return number(value) + unit;
  }

  /** The median alone. */
  public String brief() {
    return withUnit(median());
  }

  /** The median, then the least and the most. */
  @Override
  public String toString() {
    return values.size() == 1
        ? brief()
        : "%s (%s–%s)".formatted(brief(), number(min()), number(max()));
  }

  /** Three digits, or all those before the point. */
  public static String number(double value) {
    return Math.abs(value) >= 1000
        ? String.format(Locale.ROOT, "%,.0f", value)
        : BigDecimal.valueOf(value).round(DIGITS).stripTrailingZeros().toPlainString();
  }
}
