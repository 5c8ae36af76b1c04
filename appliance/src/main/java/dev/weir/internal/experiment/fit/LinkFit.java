package dev.weir.internal.experiment.fit;

import static dev.weir.internal.experiment.fit.DelayEstimate.quantile;
import static dev.weir.internal.experiment.fit.FittedProfile.percent;
import static dev.weir.internal.experiment.fit.FittedProfile.rough;
import static dev.weir.internal.experiment.fit.FittedProfile.roughTime;
import static dev.weir.internal.experiment.fit.FittedProfile.time;
import static dev.weir.internal.text.Words.count;

import dev.weir.internal.profile.link.Distribution;
import dev.weir.internal.profile.link.Limits;
import dev.weir.internal.text.InputException;
import dev.weir.internal.text.Units;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import org.hipparchus.stat.StatUtils;

/** Turns the samples of one direction, or of the round trip, into a profile's keys. */
final class LinkFit {
  /** The fewest timed samples that a profile is fitted to. */
  static final int LEAST_SAMPLES = 3;

  /** With fewer than this, a jitter's shape cannot be told. */
  private static final int SAMPLES_FOR_SHAPE = 100;

  private static final double LEAST_JITTER_MS = 0.001;

  /** In amounts. A jitter that keeps frames in order is as slow as this with no half-life. */
  private static final double QUICKEST_HALF_LIFE = 5;

  private final FittedProfile profile;
  private final String direction;
  private final int links;
  private final String sample;

  /**
   * A fit of {@code up}, {@code down}, or {@code both} from round trips.
   *
   * @param sample what one is called, such as "ping"
   */
  LinkFit(FittedProfile profile, String direction, String sample) {
    this.profile = profile;
    this.direction = direction;
    this.sample = sample;
    links = direction.equals("both") ? 2 : 1;
  }

  void delayAndJitter(List<Probe> probes) {
    double[] sorted = Arrays.stream(Probe.delays(probes)).sorted().toArray();
    int samples = sorted.length;
    if (sorted[samples - 1] - Math.min(0, sorted[0]) > Limits.DELAY_NS / 1e6) {
      throw new InputException("a " + sample + " took over a day; the file's times are damaged");
    }
    double mean = StatUtils.mean(sorted);
    double deviation = Math.sqrt(StatUtils.variance(sorted));
    boolean shaped = samples >= SAMPLES_FOR_SHAPE;
    DelayEstimate estimate =
        shaped
            ? DelayEstimate.of(sorted, links)
            : new DelayEstimate(
                mean,
                deviation / Math.sqrt(links),
                Distribution.NORMAL,
                links,
                0,
                Double.POSITIVE_INFINITY);
    String measured =
        "%s: least %s, median %s, mean %s, 99th percentile %s, most %s."
            .formatted(
                count(samples, "timed " + sample),
                time(sorted[0]),
                time(quantile(sorted, 0.5)),
                time(mean),
                time(quantile(sorted, 0.99)),
                time(sorted[samples - 1]));
    delay(Math.max(0, estimate.delayMs()), samples, measured);
    long spikes = Arrays.stream(sorted).filter(delay -> delay > estimate.highestMs()).count();
    if (spikes > 0 && sorted[samples - 1] > 2 * estimate.highestMs() - estimate.delayMs()) {
      profile.note(
          "%s of %,d took over %s, more than this jitter gives. --trace replays such spikes."
              .formatted(count(spikes, sample), samples, roughTime(estimate.highestMs())));
    }
    if (!shaped) {
      profile.note("The jitter's distribution takes 100 samples to tell. It is assumed normal.");
    }
    if (estimate.amountMs() >= LEAST_JITTER_MS) {
      jitter(estimate, probes, samples, deviation);
    }
  }

  void delay(double delayMs, long samples, String comment) {
    profile.put(links == 2 ? "round_trip" : direction, "delay", time(delayMs), comment);
    profile.figure(direction, links == 2 ? "rtt_ms" : "delay_ms", delayMs, samples);
    if (links == 2) {
      profile.note("How the round trip divides between the directions. Each gets half.");
    }
  }

  private void jitter(DelayEstimate estimate, List<Probe> probes, int samples, double deviation) {
    // No frame can leave early, so more than this would raise the mean.
    double amountMs = Math.min(estimate.amountMs(), 0.99 * Math.max(0, estimate.delayMs()) / links);
    if (amountMs < estimate.amountMs()) {
      profile.note("The delay varies by more than a jitter can. --trace replays it as it was.");
    }
    double measuredMs = DelayEstimate.halfLife(probes) * 1000;
    double halfLifeMs = measuredMs < QUICKEST_HALF_LIFE * amountMs ? 0 : measuredMs;
    String value =
        "{amount: %s, distribution: %s%s}"
            .formatted(
                roughTime(amountMs),
                estimate.distribution().name(),
                halfLifeMs > 0 ? ", half_life: " + roughTime(halfLifeMs) : "");
    String comment =
        "The same %s, with a standard deviation of %s."
            .formatted(count(samples, sample), roughTime(deviation));
    String where = direction;
    if (estimate.links() < links) {
      where = "down";
      profile.note("Which direction has the jitter. Its shape is that of one, so it is put down.");
    } else if (links == 2) {
      comment += " A round trip adds a draw from each direction.";
    }
    profile.put(where, "jitter", value, comment);
    profile.figure(where, "jitter_ms", amountMs, samples);
    if (halfLifeMs > 0) {
      profile.figure(where, "half_life_ms", halfLifeMs, samples);
    } else if (measuredMs == 0) {
      profile.note(
          "The jitter's half-life. %ss %s apart show no correlation, so it is shorter than that."
              .formatted(
                  Character.toUpperCase(sample.charAt(0)) + sample.substring(1),
                  roughTime(Probe.interval(probes) * 1000)));
    }
  }

  void lossAndOutages(List<Probe> probes) {
    LossRuns runs = LossRuns.of(probes);
    loss(runs.loss(), runs.outages() > 0 ? " outside the outages" : "");
    if (runs.loss().isBursty()) {
      profile.note(
          "How long a burst lasts for other traffic. It is counted in frames, not in time.");
    }
    if (runs.outages() > 0) {
      double downMs = runs.downSeconds() * 1000 / runs.outages();
      double upMs = Math.max(1, runs.upSeconds() * 1000 / runs.outages());
      profile.put(
          direction,
          "outage",
          "{mean_up: %s, mean_down: %s}".formatted(roughTime(upMs), roughTime(downMs)),
          "%s, %s in all."
              .formatted(count(runs.outages(), "outage"), roughTime(runs.downSeconds() * 1000)));
      profile.figure(direction, "outage_down_ms", downMs, runs.outages());
      profile.figure(direction, "outage_up_ms", upMs, runs.outages());
    }
  }

  void loss(LossEstimate loss, String which) {
    String comment =
        String.format(
            Locale.ROOT,
            "%,d of %s%s lost: %s, with a 95%% interval of %s to %s.",
            loss.lost(),
            count(loss.sent(), sample),
            which,
            percent(loss.mean()),
            percent(loss.low()),
            percent(loss.high()));
    double mean = LossEstimate.perLink(loss.mean(), links);
    double low = LossEstimate.perLink(loss.low(), links);
    double high = LossEstimate.perLink(loss.high(), links);
    profile.figure(
        direction,
        "loss_percent",
        new FittedProfile.Figure(100 * mean, loss.sent(), 100 * low, 100 * high));
    String value = loss.lost() == 0 ? null : percent(mean);
    if (loss.lost() > 0 && links == 2) {
      comment += " Each way that is %s to %s.".formatted(percent(low), percent(high));
      profile.note("The direction of a loss. The two share the losses evenly.");
    }
    if (loss.isBursty()) {
      // Rounding must not ask for more than a chain can give.
      double burst = Math.max(loss.burst(links), 1.01 * rough(mean) / (1 - rough(mean)));
      value = "{mean: %s, burst: %s}".formatted(value, Units.roundNumber(rough(burst)));
      comment +=
          " They came in %s, of %s on average."
              .formatted(
                  count(loss.runs(), "burst"),
                  Units.roundNumber(rough((double) loss.lost() / loss.runs())));
      profile.figure(direction, "burst", burst, loss.runs());
    } else if (loss.lost() > 1) {
      comment += " They came together no more than by chance.";
    }
    profile.put(direction, "loss", value, comment);
  }

  void duplicates(long copies, long received) {
    if (copies > 0) {
      double chance = LossEstimate.perLink(Math.min(1, (double) copies / received), links);
      String comment = count(copies, "duplicate") + " among " + count(received, sample) + ".";
      profile.put(direction, "duplicate", percent(chance), comment);
      profile.figure(direction, "duplicate_percent", 100 * chance, received);
    }
  }
}
