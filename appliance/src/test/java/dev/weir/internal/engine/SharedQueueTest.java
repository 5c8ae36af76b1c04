package dev.weir.internal.engine;

import static dev.weir.internal.engine.Packet.udp;
import static dev.weir.internal.engine.Rig.MS;
import static dev.weir.internal.engine.Rig.SECOND;
import static dev.weir.internal.engine.Rig.US;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.weir.internal.engine.stats.Cause;
import java.util.ArrayList;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Queues with more than one kind of load: cross traffic, and scalable beside classic flows. */
class SharedQueueTest {
  private static final String LINK = "scope: shared, up: {rate: 10Mbit, %s}";

  /** What a sender gets, in Mbit/s, that always has so many frames of 1,250 bytes on the link. */
  private static double windowedMbit(Rig rig, int window, long forNs) {
    rig.keepsBytes = false;
    rig.stream(udp(1000, 9).length(1250), window, 0, 0);
    while (rig.engine.nowNs() < forNs) {
      rig.runTo(rig.engine.nextWakeNs());
      rig.stream(
          udp(1000, 9).length(1250), window - (int) rig.engine.held(), rig.engine.nowNs(), 0);
    }
    return rig.sent.size() * 1e7 / forNs;
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          cross: 6Mbit                                                     | 4
          cross: {rate: 6Mbit, size: 100}                                  | 4
          cross: {rate: 8Mbit, mean_on: 10ms, mean_off: 30ms}              | 8
          cross: {rate: 3Mbit, size: 1250}, queue: {discipline: fq_codel, target: 1s} | 7
          cross: {rate: 9Mbit, size: 1250}, queue: {discipline: fq_codel, target: 1s} | 5
          """)
  void crossTrafficLeavesTheRestOfTheRate(String keys, double mbit) {
    try (Rig rig = Rig.with(LINK.formatted(keys))) {
      assertThat(windowedMbit(rig, 10, 20 * SECOND)).isCloseTo(mbit, within(0.2));
      assertThat(rig.lost).isEmpty();
    }
  }

  @Test
  void aLoneFrameWaitsForTheCrossFrameInServiceAndTheIdleLinkHasNoTimer() {
    try (Rig rig = Rig.with(LINK.formatted("cross: {rate: 6Mbit, size: 1250}"))) {
      rig.stream(udp(1000, 9), 2000, 0, 37_123_457);
      // The link is busy for 60% of the time, with half of 1 ms left on average.
      assertThat(rig.drain().waitsNs.stream().mapToLong(ns -> ns).average().orElseThrow())
          .isCloseTo(300.0 * US, within(20.0 * US));
      rig.runTo(3600 * SECOND);
      assertThat(rig.engine.nextWakeNs()).isEqualTo(Engine.NEVER);
    }
  }

  @Test
  void crossTrafficAboveTheRateKeepsTheQueueFullFromTheFirstFrame() {
    try (Rig rig = Rig.with(LINK.formatted("queue: 50p, cross: {rate: 20Mbit, size: 1250}"))) {
      rig.stream(udp(1000, 9), 2000, 0, 137_123_457);
      // Half of all that comes finds room, and in the second half of each gap more of it.
      assertThat(rig.drain().lost.size() / 2000.0).isBetween(0.4, 0.85);
      assertThat(rig.waitsNs).allMatch(ns -> ns >= 48 * MS && ns <= 51 * MS);
    }
  }

  @Test
  void scalableFramesWaitUnderTwoMillisecondsBesideAFullClassicQueue() {
    try (Rig rig = Rig.with(LINK.formatted("queue: {discipline: dualpi2}"))) {
      List<Long> arrivalsNs = new ArrayList<>();
      for (long atNs = 0; atNs < 20 * SECOND; atNs += 1100 * US) {
        rig.up(udp(1000, 9).length(1514), atNs);
        arrivalsNs.add(atNs);
        if (atNs % (11 * MS) == 0) {
          rig.up(udp(2000, 9).length(200).scalable(), atNs);
          arrivalsNs.add(atNs);
        }
      }
      Map<Long, LongSummaryStatistics> delaysNs =
          rig.drain().sent.stream()
              .filter(frame -> frame.timeNs() > 10 * SECOND)
              .collect(
                  Collectors.groupingBy(
                      Rig.Sent::flow,
                      Collectors.summarizingLong(
                          frame -> frame.timeNs() - arrivalsNs.get((int) frame.number() - 1))));
      assertThat(delaysNs.get(2L).getMax()).isLessThan(2 * MS);
      assertThat(delaysNs.get(1L).getAverage()).isCloseTo(16.2 * MS, within(2.0 * MS));
      assertThat(rig.lost).allMatch(lost -> lost.flow() == 1 && lost.cause() == Cause.DUALPI2);
      // The classic flow loses 10.5%, so the other is marked with twice the root of that.
      double marked = rig.firstProfile().up().marked() / (20.0 * SECOND / (11 * MS));
      assertThat(marked).isCloseTo(2 * Math.sqrt(0.105), within(0.05));
    }
  }

  @Test
  void scalableFramesGoFirstUntilTheClassicQueueIsOwedItsTenth() {
    try (Rig rig = Rig.with(LINK.formatted("queue: {discipline: dualpi2}"))) {
      rig.stream(udp(1000, 9).length(1514), 4, 0, 0);
      rig.stream(udp(2000, 9).length(1514).scalable(), 22, US, 0);
      String order =
          rig.drain().sent.stream()
              .map(frame -> frame.flow() == 1 ? "c" : "L")
              .collect(Collectors.joining());
      assertThat(order).isEqualTo("c" + "L".repeat(10) + "c" + "L".repeat(9) + "cLLLc");
    }
  }

  @ParameterizedTest
  @CsvSource({"0", "1"})
  void crossTrafficHasTheClassicTenthOfADualQueueAndNoMore(int classicFrames) {
    String keys = "queue: {discipline: dualpi2, limit: 999p, target: 9s}, cross: 9Mbit";
    try (Rig rig = Rig.with(LINK.formatted(keys))) {
      rig.stream(udp(2000, 9).length(1250).scalable(), 180, 0, 0);
      rig.stream(udp(1000, 9), classicFrames, 100 * MS, 0);
      long lastNs =
          rig.drain().sent.stream()
              .filter(frame -> frame.flow() == 1)
              .mapToLong(Rig.Sent::timeNs)
              .max()
              .orElseThrow();
      // 180 ms of frames, at nine tenths of the rate.
      assertThat(lastNs).isCloseTo(200 * MS, within(3 * MS));
    }
  }

  @Test
  void dualPi2DropsScalableFramesOnlyInOverload() {
    try (Rig rig = Rig.with(LINK.formatted("queue: {discipline: dualpi2, limit: 5000p}"))) {
      rig.stream(udp(2000, 9).length(1250).scalable(), 40_000, 0, 500 * US);
      assertThat(rig.drain().lost.size() / 40_000.0).isCloseTo(0.5, within(0.02));
      assertThat(rig.waitsNs.get(rig.waitsNs.size() - 100)).isCloseTo(15 * MS, within(5 * MS));
    }
  }

  @Test
  void codelFirstDropsAnIntervalAfterTheWaitPassesItsTarget() {
    try (Rig rig =
        Rig.with(
            LINK.formatted(
                "queue: {limit: 999p, discipline: codel, target: 20ms, interval: 50ms}"))) {
      rig.stream(udp(1000, 9).length(1250), 200, 0, 0);
      assertThat(rig.drain().lost.get(0).timeNs()).isEqualTo(70 * MS);
    }
  }

  @ParameterizedTest
  @CsvSource({"pie", "dualpi2"})
  void aControllerHoldsTheWaitAtItsTarget(String discipline) {
    String queue = "queue: {limit: 999p, discipline: %s, target: 40ms}".formatted(discipline);
    try (Rig rig = Rig.with(LINK.formatted(queue))) {
      rig.stream(udp(1000, 9).length(1250), 33_000, 0, 909 * US);
      List<Long> waitsNs = rig.drain().waitsNs;
      assertThat(waitsNs.stream().skip(15_000).mapToLong(ns -> ns).average().orElseThrow())
          .isCloseTo(40.0 * MS, within(3.0 * MS));
    }
  }
}
