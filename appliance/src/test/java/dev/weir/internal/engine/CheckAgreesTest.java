package dev.weir.internal.engine;

import static dev.weir.internal.engine.Packet.udp;
import static dev.weir.internal.engine.Rig.SECOND;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.weir.internal.engine.model.Marks;
import dev.weir.internal.profile.Scope;
import dev.weir.internal.profile.check.Check;
import dev.weir.internal.profile.check.LinkFacts;
import dev.weir.internal.text.Units;
import dev.weir.internal.text.Words;
import java.util.Arrays;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * What {@code check} prints is what frames meet, in flows from one frame up and at 10 to 100,000
 * frames a second. jqwik prints the seed of a failure.
 */
class CheckAgreesTest {
  private static final int FRAMES = 24_000;
  private static final int BATCHES = 40;
  private static final Integer[] FLOW_LENGTHS = {1, 2, 3, 10, 100, FRAMES};

  /**
   * In these, {@code %1$s} is a time of a few frames' spacing, and {@code %2$s} four times that.
   */
  private enum Model {
    FIXED("loss: 20%%"),
    BURSTS("loss: {mean: 25%%, burst: 5}"),
    BEFORE_RATE("loss: {mean: 25%%, burst: 5, before_rate: true}"),
    GILBERT_ELLIOTT("loss: {p: 10%%, r: 20%%, bad: 80%%, good: 5%%}"),
    FOUR_STATES("loss: {p13: 8%%, p31: 20%%, p32: 10%%, p23: 40%%, p14: 3%%}"),
    BIT_ERRORS("loss: {ber: 2e-5}"),
    OUTAGE("outage: {mean_up: %2$s, mean_down: %1$s}"),
    DUPLICATE("duplicate: {chance: 25%%, correlation: 60%%}"),
    CORRUPT("corrupt: {chance: 25%%, correlation: 60%%}"),
    REORDER("delay: %1$s, reorder: {chance: 40%%, gap: 3, correlation: 30%%}"),
    SLOT("slot: {min: %1$s, max: %2$s}"),
    RATE("rate: 10Gbit"),
    UNIFORM("delay: %2$s, jitter: %1$s"),
    NORMAL("delay: %2$s, jitter: {amount: %1$s, distribution: normal}"),
    PARETO("delay: %2$s, jitter: {amount: %1$s, distribution: pareto}"),
    PARETONORMAL("delay: %2$s, jitter: {amount: %1$s, distribution: paretonormal}"),
    TABLE("delay: %2$s, jitter: {amount: %1$s, distribution: lumpy.dist}"),
    ABOVE_THE_DELAY("delay: %1$s, jitter: %2$s"),
    HALF_LIFE("delay: %2$s, jitter: {amount: %1$s, half_life: %1$s}"),
    CORRELATION("delay: %2$s, jitter: {amount: %1$s, correlation: 50%%}"),
    OVERTAKING("delay: %2$s, jitter: {amount: %1$s, reorder: true}");

    private final String keys;

    Model(String keys) {
      this.keys = keys;
    }
  }

  @ParameterizedTest
  @EnumSource
  void forEveryModelInEveryScope(Model model) {
    SplittableRandom random = new SplittableRandom(model.name().hashCode());
    for (Scope scope : Scope.values()) {
      new Trial(model, scope, scope == Scope.FLOW ? 1 : pick(FLOW_LENGTHS, random), random)
          .verify();
    }
  }

  @Property(tries = 16, seed = "1")
  void forAnyModelScopeFlowLengthAndFrameRate(@ForAll long seed) {
    SplittableRandom random = new SplittableRandom(seed);
    Model model = pick(Model.values(), random);
    new Trial(model, pick(Scope.values(), random), pick(FLOW_LENGTHS, random), random).verify();
  }

  private static <T> T pick(T[] choices, SplittableRandom random) {
    return choices[random.nextInt(choices.length)];
  }

  private static final class Trial {
    private final Model model;
    private final int flowLength;
    private final boolean oneLink;
    private final long gapNs;
    private final long timeNs;
    private final String yaml;
    private final Rig.Sent[] sent = new Rig.Sent[FRAMES];
    private final int[] copies = new int[FRAMES];

    Trial(Model model, Scope scope, int flowLength, SplittableRandom random) {
      this.model = model;
      this.flowLength = flowLength;
      oneLink = flowLength == FRAMES || (scope != Scope.FLOW && scope != Scope.HOST);
      gapNs = Math.round(SECOND / Math.pow(10, random.nextDouble(1, 5)));
      timeNs = Math.round(gapNs * Math.pow(10, random.nextDouble(-1, 0.3)));
      String keys = model.keys.formatted(timeNs + "ns", 4 * timeNs + "ns");
      yaml =
          "{seed: %d, profiles: [{scope: %s, up: {%s}}]}"
              .formatted(random.nextLong(1L << 62), Words.of(scope), keys);
    }

    void verify() {
      run();
      LinkFacts facts =
          Check.ProfileFacts.of(Rig.scenario(yaml).profiles().get(0)).hops().get(0).up();
      agree("lost", facts.loss().mean() + facts.downShare(), at -> sent[at] == null ? 1 : 0);
      agree("duplicated", chance(facts, "duplicate"), at -> copies[at]);
      agree("corrupted", chance(facts, "corrupt"), at -> marked(at, Marks.CORRUPTED));
      agree("reordered", facts.reorderedShare(), at -> marked(at, Marks.REORDERED));
      if (facts.loss().mean() > 0 && oneLink) {
        agree(
            "bursts begun",
            facts.loss().mean() / facts.loss().burst(),
            at -> sent[at] == null && (at == 0 || sent[at - 1] != null) ? 1 : 0);
      } else if (model == Model.SLOT) {
        // E[gap²] / 2 E[gap], for a gap that is uniform from 1 to 4.
        agree("wait", 7.0 / 5 * timeNs, this::delayNs);
      } else if (model == Model.RATE) {
        agree("time to send", Math.ceil(1514 * 8e9 / facts.bitsPerSecond()), this::delayNs);
      } else if (facts.jitterNs() > 0) {
        verifyDelay(facts);
      }
    }

    private void run() {
      try (Rig rig = new Rig(FRAMES / flowLength + 1, 256, 1).apply(yaml, 0)) {
        rig.keepsBytes = false;
        int length = model == Model.BIT_ERRORS || model == Model.RATE ? 1514 : 64;
        for (int first = 0; first < FRAMES; first += flowLength) {
          Packet packet = udp(1, 2).from(0x0b000000L + first).length(length);
          rig.stream(packet, flowLength, first * gapNs, gapNs);
        }
        for (Rig.Sent frame : rig.drain().sent) {
          int at = (int) frame.number() - 1;
          copies[at] += sent[at] == null ? 0 : 1;
          sent[at] = frame;
        }
        assertThat(rig.summary().valid()).isTrue();
      }
    }

    private void verifyDelay(LinkFacts facts) {
      double meanNs = facts.meanDelayNs();
      double variance = Math.pow(facts.delayDeviationNs(), 2);
      agree("delay", meanNs, 0.01, this::delayNs);
      agree("variance", variance, 0.06, at -> Math.pow(delayNs(at) - meanNs, 2));
      long overtaking =
          IntStream.range(1, FRAMES)
              .filter(at -> at % flowLength > 0 && sent[at].timeNs() < sent[at - 1].timeNs())
              .count();
      if (model != Model.OVERTAKING) {
        assertThat(overtaking).as("frames out of order under %s", yaml).isZero();
      }
    }

    private void agree(String what, double printed, IntToDoubleFunction measure) {
      agree(what, printed, 0, measure);
    }

    /** To within a share of the figure and six standard errors, taken from means of batches. */
    private void agree(String what, double printed, double share, IntToDoubleFunction measure) {
      int size = FRAMES / BATCHES;
      double[] means = new double[BATCHES];
      for (int at = 0; at < FRAMES; at++) {
        means[at / size] += measure.applyAsDouble(at);
      }
      Arrays.setAll(means, batch -> means[batch] / size);
      double mean = Arrays.stream(means).average().orElseThrow();
      double squares = Arrays.stream(means).map(each -> (each - mean) * (each - mean)).sum();
      double error = Math.sqrt(squares / (BATCHES - 1) / BATCHES);

      String trial =
          "%s under %s, in flows of %d, every %d ns".formatted(what, yaml, flowLength, gapNs);
      assertThat(error)
          .as("the error of " + trial.replace("%", "%%"))
          .isLessThanOrEqualTo(printed / 8);
      assertThat(mean).as("%s", trial).isCloseTo(printed, within(share * printed + 6 * error));
    }

    private double delayNs(int at) {
      return sent[at].timeNs() - at * gapNs;
    }

    private int marked(int at, int mark) {
      return sent[at] != null && (sent[at].marks() & mark) != 0 ? 1 : 0;
    }

    private static double chance(LinkFacts facts, String key) {
      return facts.settings().get(key) instanceof Map<?, ?> keys
          ? Units.chance((String) keys.get("chance"))
          : 0;
    }
  }
}
