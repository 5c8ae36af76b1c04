package dev.weir.internal.bridge;

import dev.weir.internal.engine.stats.Summary;
import dev.weir.internal.engine.stats.Unused;
import dev.weir.internal.record.RuleWords;
import dev.weir.internal.text.Words;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** What a bridge says as it ends: what it did, and apart from that, what it failed to do. */
final class SummaryLines {
  private SummaryLines() {}

  static List<String> of(Summary summary, boolean lab) {
    Summary.Frames frames = summary.frames();
    List<String> lines = new ArrayList<>();
    lines.add(
        String.format(
            Locale.ROOT,
            "%s received, %,d sent, %,d dropped as asked%s; lateness p99 %.2f ms",
            Words.count(frames.received(), "frame"),
            frames.sent(),
            frames.dropped().total() - frames.dropped().fault(),
            frames.held() == 0 ? "" : ", " + frames.held() + " still held",
            summary.latenessNs().p99() / 1e6));
    for (Summary.ProfileSummary profile : summary.profiles()) {
      RuleWords.fired(profile)
          .ifPresent(fired -> lines.add("profile " + Words.quote(profile.name()) + ": " + fired));
    }
    lines.addAll(RuleWords.neverFired(summary));
    Summary.Faults faults = summary.faults();
    fault(lines, faults.rxOverrun(), "got lost before Weir could receive; send less");
    fault(lines, faults.poolExhausted(), "found no buffer; raise --memory");
    fault(lines, faults.txRefused(), "got refused by a port; check its link and MTU");
    fault(lines, faults.flowTableFull(), "found the flow table full; raise --max-flows");
    fault(
        lines,
        faults.flowEvicted(),
        "met other conditions, after an eviction from the flow table; raise --max-flows");
    fault(
        lines,
        faults.late(),
        String.format(
            Locale.ROOT,
            "left late, by up to %.1f ms; give Weir a CPU of its own, or raise --late-limit",
            summary.latenessNs().max() / 1e6));
    lines.addAll(
        Unused.lines(
            summary,
            lab
                ? "connect to $WEIR_SERVER or a forwarded port, as other traffic to localhost crosses only under lab --loopback"
                : "traffic to localhost or to this machine's own addresses does not, so check that the two ports lie between client and server"));
    return lines;
  }

  private static void fault(List<String> lines, long frames, String what) {
    if (frames > 0) {
      lines.add("this run is not valid: " + Words.count(frames, "frame") + " " + what);
    }
  }
}
