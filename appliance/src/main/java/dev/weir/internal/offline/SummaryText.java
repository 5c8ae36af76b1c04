package dev.weir.internal.offline;

import dev.weir.internal.engine.stats.Summary;
import dev.weir.internal.engine.stats.Unused;
import dev.weir.internal.record.RuleWords;
import dev.weir.internal.text.Words;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;

/** The summary of a run in virtual time, for people. */
public final class SummaryText {
  private SummaryText() {}

  /** The totals, a line for each direction of each profile, and the digest. */
  public static List<String> lines(Summary summary) {
    Summary.Frames frames = summary.frames();
    List<String> lines = new ArrayList<>();
    StringJoiner totals = counts(frames.received(), frames.sent(), frames.dropped());
    add(totals, frames.duplicated(), "duplicated");
    add(totals, frames.generated(), "generated");
    add(totals, frames.absorbed(), "replaced by fragments");
    add(totals, frames.held(), "still held");
    add(totals, frames.unparsed(), "not parsed");
    lines.add("frames: " + totals);
    for (Summary.ProfileSummary profile : summary.profiles()) {
      String flows = Words.count(profile.flows(), "flow");
      lines.add("profile " + Words.printable(profile.name()) + ": " + flows);
      lines.add("  up:   " + direction(profile.up()));
      lines.add("  down: " + direction(profile.down()));
      RuleWords.fired(profile).ifPresent(fired -> lines.add("  " + fired));
    }
    lines.add(
        "seed "
            + summary.seed()
            + ", digest "
            + summary.digest()
            + (summary.valid() ? ", valid" : ", NOT valid"));
    return lines;
  }

  /** What a reader of the summary should not miss. */
  public static List<String> warnings(Summary summary) {
    List<String> lines = new ArrayList<>();
    Summary.Faults faults = summary.faults();
    lines.addAll(RuleWords.neverFired(summary));
    if (faults.poolExhausted() > 0) {
      lines.add(
          "not valid: "
              + Words.count(faults.poolExhausted(), "frame")
              + " found no buffer; raise --memory");
    }
    if (faults.flowTableFull() > 0) {
      lines.add(
          "not valid: "
              + Words.count(faults.flowTableFull(), "frame")
              + " found no flow; raise --max-flows");
    }
    if (faults.flowEvicted() > 0) {
      lines.add(
          "not valid: "
              + Words.count(faults.flowEvicted(), "evicted flow")
              + " came back to other conditions; raise --max-flows");
    }
    if (summary.frames().clamped() > 0) {
      lines.add(
          Words.count(summary.frames().clamped(), "timestamp")
              + " went back, and got clamped; 'reordercap' sorts a capture");
    }
    if (summary.frames().held() > 0) {
      lines.add(
          "the output lacks "
              + Words.count(summary.frames().held(), "frame")
              + " that never left a link that was frozen or had no rate");
    }
    lines.addAll(
        Unused.lines(
            summary,
            "the capture may be of the wrong interface, as traffic to localhost is only on lo"));
    return lines;
  }

  private static StringJoiner direction(Summary.Direction direction) {
    StringJoiner text = counts(direction.received(), direction.sent(), direction.dropped());
    add(text, direction.marked(), "marked");
    add(text, direction.corrupted(), "corrupted");
    add(text, direction.reordered(), "reordered");
    return text;
  }

  private static StringJoiner counts(long received, long sent, Summary.Dropped dropped) {
    StringJoiner reasons = new StringJoiner(", ", " (", ")").setEmptyValue("");
    add(reasons, dropped.loss(), "loss");
    add(reasons, dropped.queue(), "queue");
    add(reasons, dropped.scripted(), "scripted");
    add(reasons, dropped.outage(), "outage");
    add(reasons, dropped.mtu(), "mtu");
    add(reasons, dropped.fault(), "fault");
    return new StringJoiner(", ")
        .add(received + " received")
        .add(sent + " sent")
        .add(dropped.total() + " dropped" + reasons);
  }

  private static void add(StringJoiner text, long count, String what) {
    if (count > 0) {
      text.add(count + " " + what);
    }
  }
}
