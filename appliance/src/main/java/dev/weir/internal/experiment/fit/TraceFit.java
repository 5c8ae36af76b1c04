package dev.weir.internal.experiment.fit;

import dev.weir.internal.offline.report.CsvFile;
import dev.weir.internal.text.Json;
import dev.weir.internal.text.Units;
import dev.weir.internal.text.Words;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;

/** Writes a measured series as the CSV of the link key {@code trace}. */
final class TraceFit {
  private static final Set<String> DELAY_KEYS = Set.of("delay", "jitter");
  private static final Set<String> LOSS_KEYS = Set.of("loss", "outage");

  /** Twice the least that a trace allows, since rows start between probes. */
  private static final double LEAST_STEP_SECONDS = 2e-4;

  private TraceFit() {}

  static void write(Measurement measured, Path file, String name) {
    List<Probe> series = measured.series();
    double[] sorted = Arrays.stream(Probe.delays(series)).sorted().toArray();
    List<List<Probe>> rows = rowsOf(series);
    boolean roundTrip = measured.direction().equals("both");
    // An answer that leaves during a later row would meet that row's delay and loss as well.
    boolean halved =
        roundTrip && DelayEstimate.quantile(sorted, 0.99) < Probe.interval(series) * 1000;
    double backMs = roundTrip && !halved ? sorted[0] / 2 : 0;
    List<String> headings = List.of("time_s", halved ? "rtt_ms" : "delay_ms", "loss_percent");
    try (CsvFile csv = new CsvFile(file, headings.subList(0, measured.seriesHasLoss() ? 3 : 2))) {
      double delayMs = Probe.delays(series)[0];
      for (int index = 0; index < rows.size(); index++) {
        List<Probe> row = rows.get(index);
        // A row starts halfway from the one before, so that a probe a little early or late fits.
        double middle =
            (rows.get(Math.max(0, index - 1)).get(0).seconds() + row.get(0).seconds()) / 2;
        delayMs = Arrays.stream(Probe.delays(row)).average().orElse(delayMs);
        csv.decimal(Math.round((middle - series.get(0).seconds()) * 1e6) / 1e6);
        csv.decimal(Math.round((delayMs - backMs) * 1e4) / 1e4);
        if (measured.seriesHasLoss()) {
          csv.number(100 * row.stream().filter(Probe::lost).count() / row.size());
        }
        csv.endRow();
      }
      csv.commit();
    }
    FittedProfile profile = measured.profile();
    profile.leaveOut(
        entry ->
            (roundTrip || entry.direction().equals(measured.direction()))
                && (DELAY_KEYS.contains(entry.key())
                    || (measured.seriesHasLoss() && LOSS_KEYS.contains(entry.key()))));
    String comment = Words.count(series.size(), "sample") + ", as they were.";
    profile.put(
        roundTrip && !halved ? "up" : measured.direction(), "trace", Json.write(name), comment);
    if (roundTrip && !halved) {
      profile.put(
          "down",
          "delay",
          Units.formatTime(Math.round(backMs * 1e6)),
          "Half of the shortest round trip. The trace has the rest.");
    }
  }

  private static List<List<Probe>> rowsOf(List<Probe> series) {
    List<List<Probe>> rows = new ArrayList<>();
    int first = 0;
    for (int end = 1; end <= series.size(); end++) {
      if (end == series.size()
          || series.get(end).seconds() - series.get(first).seconds() >= LEAST_STEP_SECONDS) {
        rows.add(series.subList(first, end));
        first = end;
      }
    }
    return rows;
  }
}
