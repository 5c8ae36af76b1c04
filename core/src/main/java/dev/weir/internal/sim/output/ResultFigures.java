package dev.weir.internal.sim.output;

import static dev.weir.internal.sim.topology.SimLimits.grouped;

import dev.weir.api.Result;
import dev.weir.internal.text.Units;
import dev.weir.internal.text.Words;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.time.Duration;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;

/**
 * The figures and phrases that tables and Markdown share. Doubles go through their exact value,
 * because {@link Double#toString} changed in JDK 19.
 */
public final class ResultFigures {
  private static final BigDecimal HUNDRED = BigDecimal.valueOf(100);

  private ResultFigures() {}

  /** A ratio with two decimals, or as many more as keep it from reading as none or all. */
  public static String percent(double ratio) {
    if (Double.isNaN(ratio)) {
      return "-";
    } else if (ratio <= 0 || ratio >= 1) {
      return ratio <= 0 ? "0%" : "100%";
    }
    BigDecimal exact = new BigDecimal(ratio).multiply(HUNDRED);
    BigDecimal rounded = exact.setScale(2, RoundingMode.HALF_EVEN);
    while (rounded.signum() == 0 || rounded.compareTo(HUNDRED) == 0) {
      rounded = exact.setScale(rounded.scale() + 1, RoundingMode.HALF_EVEN);
    }
    return rounded.toPlainString() + "%";
  }

  /** A count for one trial, to eight figures. */
  public static String mean(long count, int trials) {
    return BigDecimal.valueOf(count)
        .divide(BigDecimal.valueOf(trials), new MathContext(8))
        .stripTrailingZeros()
        .toPlainString();
  }

  static String interval(Result.Delivery delivery) {
    return delivery.wanted() == 0
        ? "-"
        : percent(delivery.low()) + " to " + percent(delivery.high());
  }

  static String latency(Result.Delivery delivery, Function<Result.Latency, Duration> which) {
    return delivery.latency().map(which).map(time -> Units.roundTime(time.toNanos())).orElse("-");
  }

  /** The counts that are not zero, by name. */
  static String counts(Map<String, Long> counts) {
    String text =
        counts.entrySet().stream()
            .filter(count -> count.getValue() != 0)
            .map(count -> Words.printable(count.getKey()) + " " + grouped(count.getValue()))
            .collect(Collectors.joining(", "));
    return text.isEmpty() ? "none" : text;
  }

  static String title(Result.Setup setup) {
    return setup.caseName().isEmpty() ? setup.name() : setup.name() + " / " + setup.caseName();
  }

  static String setup(Result.Setup setup) {
    return String.join(
        ", ",
        Words.count(setup.nodes(), "node"),
        Words.count(setup.links(), "link"),
        setup.protocol(),
        setup.firstTrial() == 1
            ? Words.count(setup.trials(), "trial")
            : "trial " + setup.firstTrial(),
        "seed " + setup.seed());
  }

  static String frames(Result result) {
    Result.Frames frames = result.frames();
    StringBuilder text = new StringBuilder("Frames sent: " + grouped(frames.sent()));
    text.append(". Dropped on links: ").append(counts(frames.dropped()));
    if (!result.discarded().isEmpty()) {
      text.append(". Discarded by nodes: ").append(counts(result.discarded()));
    }
    if (frames.held() > 0) {
      text.append(". Still on links at the end: ").append(grouped(frames.held()));
    }
    if (!result.counters().isEmpty()) {
      text.append(". Counters: ").append(counts(result.counters()));
    }
    return text.append('.').toString();
  }

  static String status(Result.Status status) {
    return switch (status) {
      case PASSED -> "passed";
      case FAILED -> "FAILED";
      case KNOWN_FAILURE -> "known failure";
      case FLIPPED -> "FLIPPED";
    };
  }
}
