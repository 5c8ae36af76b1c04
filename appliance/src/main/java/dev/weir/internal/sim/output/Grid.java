package dev.weir.internal.sim.output;

import static dev.weir.internal.sim.topology.SimLimits.grouped;

import dev.weir.api.Result;
import dev.weir.api.Result.Latency;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** A table that can be written for a terminal or as Markdown. Without rows it is nothing at all. */
final class Grid {
  private final List<List<String>> rows = new ArrayList<>();

  Grid(String... headings) {
    add(headings);
  }

  /** A row for each entry of a result's traffic. */
  static Grid ofTraffic(Result result) {
    Grid grid =
        new Grid("Traffic", "Delivered", "Ratio", "95% interval", "p50", "p90", "p99", "Max");
    result
        .traffic()
        .forEach(
            (name, delivery) ->
                grid.add(
                    name,
                    grouped(delivery.delivered()) + " of " + grouped(delivery.wanted()),
                    Figures.percent(delivery.ratio()),
                    Figures.interval(delivery),
                    Figures.latency(delivery, Latency::p50),
                    Figures.latency(delivery, Latency::p90),
                    Figures.latency(delivery, Latency::p99),
                    Figures.latency(delivery, Latency::max)));
    return grid;
  }

  /** A row for each of a result's expectations. */
  static Grid ofExpectations(Result result) {
    Grid grid = new Grid("Expected", "Measured", "Outcome");
    for (Result.Expectation each : result.expectations()) {
      String was = each.status() == Result.Status.FLIPPED ? ", no longer fails: " : ": ";
      String why = each.knownFailure().isEmpty() ? "" : was + each.knownFailure();
      grid.add(each.expected(), each.measured(), Figures.status(each.status()) + why);
    }
    return grid;
  }

  void add(String... cells) {
    rows.add(List.of(cells));
  }

  /** The rows lined up and indented. */
  String text() {
    int[] widths =
        IntStream.range(0, rows.get(0).size())
            .map(column -> rows.stream().mapToInt(row -> row.get(column).length()).max().orElse(0))
            .toArray();
    StringBuilder text = new StringBuilder();
    for (List<String> row : rows) {
      String line =
          IntStream.range(0, widths.length)
              .mapToObj(at -> row.get(at) + " ".repeat(widths[at] - row.get(at).length()))
              .collect(Collectors.joining("  ", "  ", ""));
      text.append(line.stripTrailing()).append('\n');
    }
    return rows.size() == 1 ? "" : text.toString();
  }

  /** The table, after an empty line. */
  String markdown() {
    List<String> lines = new ArrayList<>();
    for (List<String> row : rows) {
      lines.add(
          row.stream().map(MarkdownReport::escape).collect(Collectors.joining(" | ", "| ", " |")));
    }
    lines.add(1, "|---".repeat(rows.get(0).size()) + "|");
    return rows.size() == 1 ? "" : "\n" + String.join("\n", lines) + "\n";
  }
}
