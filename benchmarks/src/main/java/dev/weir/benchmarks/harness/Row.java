package dev.weir.benchmarks.harness;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One line of the table. Its target is on the median of the rounds' ratios where it has a peer, and
 * otherwise on the median figure.
 */
public final class Row {
  static final List<String> HEADINGS =
      List.of("Work", "Weir", "Beside", "Ratio", "Target", "Result", "Notes");

  private final String work;
  private final Samples figures;
  private @Nullable Samples ratios;
  private String peer = "";
  private String target = "";
  private String result = "";
  private String notes = "";

  /** A figure with no peer and no target, so far. */
  public Row(String work, Samples figures) {
    this.work = work;
    this.figures = figures;
  }

  /** Compares it with something measured in the same rounds. Call this before giving a target. */
  public Row beside(String name, Samples others) {
    peer = name + ": " + others;
    ratios = figures.over(others);
    return this;
  }

  public Row atLeast(double bound) {
    return judge("≥ " + judged().withUnit(bound), judged().median() >= bound);
  }

  public Row atMost(double bound) {
    return judge("≤ " + judged().withUnit(bound), judged().median() <= bound);
  }

  /** Adds a part to the target; the row is met only if all of them are. */
  public Row judge(String wanted, boolean met) {
    target += (target.isEmpty() ? "" : ", ") + wanted;
    result = met && !result.contains("missed") ? "met" : "**missed**";
    return this;
  }

  /** Adds a remark, unless it is empty. */
  public Row note(String text) {
    notes += (notes.isEmpty() || text.isEmpty() ? "" : "; ") + text;
    return this;
  }

  List<String> cells() {
    String ratio = ratios == null ? "" : ratios.toString();
    return List.of(work, figures.toString(), peer, ratio, target, result, notes);
  }

  private Samples judged() {
    return ratios == null ? figures : ratios;
  }
}
