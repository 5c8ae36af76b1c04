package dev.weir.internal.sim.output;

import dev.weir.api.Result;
import dev.weir.internal.text.Words;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** Results for a terminal. */
public final class TextReport {
  private TextReport() {}

  /** A block for each result, and then the count of all expectations. */
  public static String of(List<Result> results) {
    String blocks = results.stream().map(TextReport::block).collect(Collectors.joining("\n"));
    List<Result.Expectation> all =
        results.stream().flatMap(result -> result.expectations().stream()).toList();
    return all.isEmpty() ? blocks : blocks + "\nExpectations: " + outcomes(all) + "\n";
  }

  /** How many expectations came to each outcome. */
  static String outcomes(List<Result.Expectation> expectations) {
    Map<Result.Status, Integer> counts = new TreeMap<>();
    expectations.forEach(each -> counts.merge(each.status(), 1, Integer::sum));
    return counts.entrySet().stream()
        .map(
            count ->
                count.getKey() == Result.Status.KNOWN_FAILURE
                    ? Words.count(count.getValue(), ResultFigures.status(count.getKey()))
                    : count.getValue() + " " + ResultFigures.status(count.getKey()))
        .collect(Collectors.joining(", "));
  }

  private static String block(Result result) {
    return "%s: %s\n%s  %s\n%s"
        .formatted(
            ResultFigures.title(result.setup()),
            ResultFigures.setup(result.setup()),
            Grid.ofTraffic(result).text(),
            ResultFigures.frames(result),
            Grid.ofExpectations(result).text());
  }
}
