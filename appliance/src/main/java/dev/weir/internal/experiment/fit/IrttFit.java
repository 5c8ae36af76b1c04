package dev.weir.internal.experiment.fit;

import dev.weir.internal.text.InputException;
import dev.weir.internal.text.Json;
import dev.weir.internal.text.Words;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.hipparchus.stat.StatUtils;
import org.hipparchus.stat.regression.SimpleRegression;
import org.jspecify.annotations.Nullable;

/** Fits the JSON of {@code irtt client -o}, which tells the two directions apart. */
final class IrttFit {
  private static final double NS_IN_MS = 1e6;

  /** With more of its losses in no known direction, a file is fitted by its round trips. */
  private static final double MOST_UNPLACED = 0.25;

  record Results(@Nullable List<Exchange> roundTrips) {}

  /**
   * One of irtt's round trips.
   *
   * @param lost false, true_up, true_down, or true when the direction is not known
   */
  record Exchange(String lost, Stamps timestamps, @Nullable Delays delay) {}

  record Stamps(Events client) {}

  record Events(Clocks send) {}

  record Clocks(@Nullable Long monotonic, long wall) {}

  record Delays(@Nullable Long rtt, @Nullable Long send, @Nullable Long receive) {}

  private final List<Probe> trips = new ArrayList<>();
  private final List<Probe> up = new ArrayList<>();
  private final List<Probe> down = new ArrayList<>();
  private long unplaced;

  private IrttFit() {}

  static Measurement of(String file, String text) {
    if (!text.stripTrailing().endsWith("}")) {
      throw new InputException(file, 0, "this JSON is cut short; copy the file again");
    }
    List<Exchange> exchanges = Json.read(file, text, Results.class).roundTrips();
    if (exchanges == null) {
      throw new InputException(
          file, 0, "this JSON has no round_trips; give the file that 'irtt client -o' wrote");
    }
    IrttFit fit = new IrttFit();
    exchanges.forEach(exchange -> fit.add(exchange, nanos(exchanges.get(0))));
    if (Probe.delays(fit.trips).length < LinkFit.LEAST_SAMPLES) {
      throw new InputException(file, 0, "it has too few replies to fit; run irtt for longer");
    }
    return fit.measure(file);
  }

  private static long nanos(Exchange exchange) {
    Clocks sent = exchange.timestamps().client().send();
    return sent.monotonic() == null ? sent.wall() : sent.monotonic();
  }

  private void add(Exchange exchange, long originNs) {
    double seconds = (nanos(exchange) - originNs) / 1e9;
    Delays delay = Objects.requireNonNullElse(exchange.delay(), new Delays(null, null, null));
    String lost = exchange.lost();
    boolean lostUp = lost.equals("true_up") || lost.equals("true");
    unplaced += lost.equals("true") ? 1 : 0;
    trips.add(new Probe(seconds, ms(delay.rtt()), !lost.equals("false")));
    up.add(new Probe(seconds, ms(delay.send()), lostUp));
    if (!lostUp) {
      down.add(new Probe(seconds, ms(delay.receive()), lost.equals("true_down")));
    }
  }

  private static double ms(@Nullable Long ns) {
    return ns == null ? Double.NaN : ns / NS_IN_MS;
  }

  private Measurement measure(String file) {
    FittedProfile profile =
        new FittedProfile(
            "%s: %s of irtt, %s apart"
                .formatted(
                    file,
                    Words.count(trips.size(), "probe"),
                    FittedProfile.roughTime(Probe.interval(trips) * 1000)));
    LinkFit both = new LinkFit(profile, "both", "probe");
    LinkFit going = new LinkFit(profile, "up", "probe");
    LinkFit coming = new LinkFit(profile, "down", "probe");
    int timed = Probe.delays(trips).length;
    if (Probe.delays(up).length == timed && Probe.delays(down).length == timed) {
      correctClocks(profile);
      going.delayAndJitter(up);
      coming.delayAndJitter(down);
    } else {
      both.delayAndJitter(trips);
    }
    if (unplaced > MOST_UNPLACED * trips.stream().filter(Probe::lost).count()) {
      both.lossAndOutages(trips);
    } else {
      going.lossAndOutages(up);
      coming.lossAndOutages(down);
      if (unplaced > 0) {
        profile.note("The direction of " + unplaced + " of the losses. They are counted as up.");
      }
    }
    profile.note("The rate and the queue, since irtt does not fill a link.");
    return new Measurement(profile, trips, "both", true);
  }

  /** What one clock gains on the other is added to one direction and taken from the other. */
  private void correctClocks(FittedProfile profile) {
    double[] going = Probe.delays(up);
    double[] coming = Probe.delays(down);
    List<Probe> timed = up.stream().filter(Probe::isTimed).toList();
    SimpleRegression skew = new SimpleRegression();
    for (int index = 0; index < going.length; index++) {
      skew.addData(timed.get(index).seconds(), (going[index] - coming[index]) / 2);
    }
    double drift = skew.getSignificance() < 0.001 ? skew.getSlope() : 0;
    double middle = timed.stream().mapToDouble(Probe::seconds).average().orElseThrow();
    up.replaceAll(probe -> probe.plus(-drift * (probe.seconds() - middle)));
    down.replaceAll(probe -> probe.plus(drift * (probe.seconds() - middle)));
    double leastUp = StatUtils.min(Probe.delays(up));
    double leastDown = StatUtils.min(Probe.delays(down));
    if (leastUp >= 0 && leastDown >= 0) {
      profile.note(
          "Whether the two clocks agreed. Any offset moves delay from one way to the other.");
    } else {
      up.replaceAll(probe -> probe.plus((leastDown - leastUp) / 2));
      down.replaceAll(probe -> probe.plus((leastUp - leastDown) / 2));
      profile.note("The delay each way, as the clocks disagree. Both get the same least delay.");
    }
  }
}
