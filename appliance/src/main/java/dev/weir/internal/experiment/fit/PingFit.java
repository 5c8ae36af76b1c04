package dev.weir.internal.experiment.fit;

import dev.weir.internal.experiment.fit.PingLog.Ping;
import dev.weir.internal.experiment.fit.PingLog.Session;
import dev.weir.internal.text.InputException;
import dev.weir.internal.text.Words;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Fits a ping log, once it has worked out when each ping was sent. */
final class PingFit {
  /** Windows waits 4 s for an answer, and then for its usual second. */
  private static final double WINDOWS_TIMEOUT_SECONDS = 5;

  private PingFit() {}

  /**
   * Fits a log.
   *
   * @param interval the seconds between pings, or 0 to take them from the log
   * @param wanted the host whose pings to fit, where there are several
   */
  static Measurement of(String file, String text, double interval, @Nullable String wanted) {
    PingLog log = new PingLog(file, text);
    String host = log.choose(wanted);
    List<Ping> pings = log.sessions.stream().flatMap(session -> session.pings.stream()).toList();
    long replies = pings.stream().filter(ping -> !Double.isNaN(ping.rttMs())).count();
    requireEnough(file, log, replies);
    List<String> notes = new ArrayList<>();
    double[] seconds = interval > 0 ? null : stamped(log, pings);
    if (seconds == null) {
      seconds = evenlySpaced(log, pings, interval, notes);
    }
    List<Probe> probes = new ArrayList<>();
    for (Ping ping : pings) {
      probes.add(new Probe(seconds[probes.size()], ping.rttMs(), Double.isNaN(ping.rttMs())));
    }
    FittedProfile profile =
        new FittedProfile(
            "%s: %s%s, %s apart"
                .formatted(
                    file,
                    Words.count(probes.size(), "ping"),
                    host.isEmpty() ? "" : " to " + host,
                    FittedProfile.roughTime(Probe.interval(probes) * 1000)));
    LinkFit link = new LinkFit(profile, "both", "ping");
    link.delayAndJitter(probes);
    link.lossAndOutages(probes);
    link.duplicates(log.sessions.stream().mapToLong(session -> session.duplicates).sum(), replies);
    profile.note("The rate and the queue, since pings do not fill a link.");
    notes.forEach(profile::note);
    if (log.windows) {
      profile.note("Anything finer than a millisecond, as Windows prints whole ones.");
    }
    if (!log.hasTotals) {
      profile.note(
          "Whether the log is whole: it lacks ping's totals, so it ends at its last line.");
    }
    if (!log.hasTotals && !log.failures.isEmpty()) {
      List<String> quoted = log.failures.stream().limit(5).map(Words::quote).toList();
      profile.note("Whether each line of " + Words.either(quoted) + " is a lost ping, as assumed.");
    }
    return new Measurement(profile, probes, "both", true);
  }

  private static void requireEnough(String file, PingLog log, long replies) {
    if (replies >= LinkFit.LEAST_SAMPLES) {
      return;
    }
    String reason = "it is not a ping log, an irtt file, or a pcap or pcapng capture";
    if (replies > 0) {
      reason = "it has too few replies to fit: %d; ping for longer".formatted(replies);
    } else if (log.hasTotals || log.hasHeader || !log.sessions.isEmpty()) {
      reason = "it has no reply with a time in it; ping a host that answers, without -q or -f";
    }
    throw new InputException(file, 0, reason);
  }

  /** The times of sending by the log's stamps, or null when there are too few of them. */
  private static double @Nullable [] stamped(PingLog log, List<Ping> pings) {
    List<Integer> known = new ArrayList<>();
    double[] seconds = new double[pings.size()];
    for (int index = 0; index < pings.size(); index++) {
      Ping ping = pings.get(index);
      // A line is stamped when its answer comes.
      seconds[index] = ping.stamp() - ping.rttMs() / 1000;
      if (!Double.isNaN(seconds[index])
          && (known.isEmpty() || seconds[index] > seconds[known.get(known.size() - 1)])) {
        known.add(index);
      }
    }
    if (known.size() < 2) {
      return null;
    }
    int first = known.get(0);
    int last = known.get(known.size() - 1);
    double step = (seconds[last] - seconds[first]) / (last - first);
    if (!log.stamps.areFine() && !log.windows && log.sessions.size() == 1) {
      known = List.of(first, last);
    }
    double[] times = new double[pings.size()];
    int next = 0;
    for (int index = 0; index < times.length; index++) {
      next += next < known.size() && known.get(next) < index ? 1 : 0;
      int before = known.get(Math.max(0, next - 1));
      int after = known.get(Math.min(next, known.size() - 1));
      double slope = after == before ? step : (seconds[after] - seconds[before]) / (after - before);
      times[index] = seconds[before] - seconds[first] + slope * (index - before);
    }
    return times;
  }

  private static double[] evenlySpaced(
      PingLog log, List<Ping> pings, double given, List<String> notes) {
    Session longest =
        Collections.max(log.sessions, Comparator.comparingInt(session -> session.pings.size()));
    double interval = given > 0 ? given : longest.seconds / Math.max(1, longest.pings.size() - 1);
    if (interval == 0) {
      interval = 1;
      notes.add(
          "When the pings were sent. They are taken to be 1s apart; --interval changes that.");
    }
    double[] times = new double[pings.size()];
    for (int index = 1; index < times.length; index++) {
      boolean timedOut = log.windows && given == 0 && Double.isNaN(pings.get(index - 1).rttMs());
      times[index] = times[index - 1] + (timedOut ? WINDOWS_TIMEOUT_SECONDS : interval);
    }
    return times;
  }
}
