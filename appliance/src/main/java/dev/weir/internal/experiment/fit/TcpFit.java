package dev.weir.internal.experiment.fit;

import static dev.weir.internal.experiment.fit.DelayEstimate.quantile;
import static dev.weir.internal.experiment.fit.FittedProfile.time;
import static dev.weir.internal.text.Words.count;

import dev.weir.internal.offline.report.analysis.Budget;
import dev.weir.internal.offline.report.analysis.CaptureAnalysis;
import dev.weir.internal.offline.report.analysis.SampleListener;
import dev.weir.internal.offline.report.analysis.Source;
import dev.weir.internal.offline.report.analysis.Track;
import dev.weir.internal.packet.Headers;
import dev.weir.internal.text.InputException;
import dev.weir.internal.text.Units;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import org.hipparchus.stat.StatUtils;

/**
 * Fits the TCP between two hosts. From the place of the capture a round trip has a leg to each
 * host, and the two add up.
 */
final class TcpFit {
  /** With fewer round trips than this, only the shortest is used. */
  private static final int SAMPLES_FOR_JITTER = 30;

  /** A queue shorter than this cannot be told from a host that is slow to acknowledge. */
  private static final double LEAST_QUEUE_MS = 5;

  /** A loss is put down to the queue when the round trip shows it this full. */
  private static final double FULL = 0.8;

  private final TcpSender up = new TcpSender();
  private final TcpSender down = new TcpSender();
  private long frames;

  void onSegment(Headers headers, boolean goesUp, long frame, double seconds) {
    frames++;
    (goesUp ? up : down).onSegment(headers, frame, seconds);
  }

  long frames() {
    return frames;
  }

  Measurement measure(Path file, FittedProfile profile, PrintWriter log) {
    SampleListener trips =
        new SampleListener() {
          @Override
          public void onTrip(Track track, Trip trip) {
            up.onTrip(trip);
            down.onTrip(trip);
          }
        };
    CaptureAnalysis.of(new Source(file.toString(), file, Set.of(), trips, new Budget(), log));
    TcpSender far = up.leastMs() > down.leastMs() || down.trips.isEmpty() ? up : down;
    TcpSender near = far == up ? down : up;
    if (far.trips.isEmpty()) {
      throw new InputException(
          file.toString(), 0, "no TCP segment in it is acknowledged; capture both directions");
    } else if (near.trips.isEmpty()) {
      profile.note(
          "The way from the place of the capture to the %s, which acknowledged nothing. It is left"
                  .formatted(near == up ? "server" : "client")
              + " out of the delay; capture from before the connection opens.");
    }
    List<Probe> series =
        far.trips.stream()
            .map(trip -> trip.plus(near.leastMs()))
            .sorted(Comparator.comparingDouble(Probe::seconds))
            .toList();
    boolean filledUp = fit(up, "up", profile);
    boolean filled = fit(down, "down", profile) || filledUp;
    LinkFit both = new LinkFit(profile, "both", "segment");
    boolean transfer = up.isTransfer() || down.isTransfer();
    if (transfer || series.size() < SAMPLES_FOR_JITTER) {
      double least = StatUtils.min(Probe.delays(series));
      both.delay(
          least, series.size(), "The shortest of " + count(series.size(), "round trip") + ".");
      profile.note(
          transfer
              ? "The jitter, which the transfer's own queue hides."
              : "The jitter, from so few round trips. A capture at the sender has more.");
    } else {
      both.delayAndJitter(series);
      profile.note("How much of the jitter is a host's own wait before it acknowledges.");
    }
    if (!filled) {
      profile.note("The rate and the queue, since no transfer kept a steady rate for long.");
    }
    return new Measurement(profile, series, "both", false);
  }

  /** Fits the rate, queue and loss of one direction, and returns whether it had a steady rate. */
  private static boolean fit(TcpSender sender, String direction, FittedProfile profile) {
    double[] steady = sender.steadyRates();
    double fullMs = Double.POSITIVE_INFINITY;
    if (steady.length > 0) {
      double rate = quantile(steady, 0.5);
      profile.put(
          direction,
          "rate",
          Units.roundRate((long) FittedProfile.rough(rate)),
          "The median of " + count(steady.length, "span") + " within 10% of one rate.");
      profile.figure(direction, "rate_mbit", rate / 1e6, steady.length);
      profile.note(
          "Whether the link set the rate. A sender that holds itself back looks the same.");
      double[] sorted = Arrays.stream(Probe.delays(sender.trips)).sorted().toArray();
      double queueMs = sorted.length == 0 ? 0 : quantile(sorted, 0.99) - sorted[0];
      if (queueMs >= LEAST_QUEUE_MS && sender.seesOwnQueue()) {
        fullMs = sorted[0] + FULL * queueMs;
        profile.put(
            direction,
            "queue",
            FittedProfile.roughTime(queueMs),
            "At least: %s rose from %s to %s."
                .formatted(
                    count(sorted.length, "round trip"),
                    time(sorted[0]),
                    time(sorted[0] + queueMs)));
        profile.figure(direction, "queue_ms", queueMs, sorted.length);
      } else {
        profile.note("The queue, and the losses that were its overflow. Capture at the sender.");
      }
    }
    if (steady.length == 0 && sender.isTransfer()) {
      profile.note("Which losses the transfer caused itself, by overflowing a queue. All count.");
    }
    LossEstimate loss = sender.loss(fullMs);
    if (loss.sent() > 0) {
      new LinkFit(profile, direction, "data segment")
          .loss(loss, Double.isFinite(fullMs) ? ", leaving out what overflowed the queue," : "");
    }
    if (loss.lost() > 0) {
      profile.note(
          "Whether each segment that was sent again, or came late, had been lost. It counts so.");
    }
    return steady.length > 0;
  }
}
