package dev.weir.internal.engine;

import static dev.weir.internal.engine.Packet.udp;
import static dev.weir.internal.engine.Rig.MS;
import static dev.weir.internal.engine.Rig.SECOND;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.internal.engine.link.Place;
import dev.weir.internal.profile.Effect;
import dev.weir.internal.profile.Event;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TimelineTest {
  private static final Packet KILOBYTE = udp(1, 2).length(1000);

  /** The delay that a frame meets at each whole second. */
  private static List<Long> delaysMs(String events, int seconds) {
    Rig rig = Rig.with("up: {delay: 10ms}, events: [" + events + "]");
    rig.stream(KILOBYTE, seconds, 0, SECOND);
    return rig.drain().times().stream().map(timeNs -> timeNs % SECOND / MS).toList();
  }

  @Test
  void anEventRepeatsFromStartToStart() {
    assertThat(delaysMs("{at: 1s, for: 2s, every: 3s, up: {delay: 50ms}}", 8))
        .containsExactly(10L, 50L, 50L, 10L, 50L, 50L, 10L, 50L);
  }

  @Test
  void theLatestToStartSetsTheValueAndChangesThenAdd() {
    String events =
        "{at: 2s, for: 2s, up: {delay: 70ms}}, {at: 1s, for: 5s, up: {delay: 50ms}}, {at: 3s, for: 2s, up: {delay: +5ms}}";
    assertThat(delaysMs(events, 7)).containsExactly(10L, 50L, 70L, 75L, 55L, 50L, 10L);
  }

  @Test
  void timedAndVolumeEventsAreRankedByWhenTheyStarted() {
    String events =
        "{at: 1s, up: {delay: 20ms}}, {after: 2kB, for: 4kB, up: {delay: 30ms}}, {at: 3s, for: 2s, up: {delay: 40ms}}";
    assertThat(delaysMs(events, 7)).containsExactly(10L, 20L, 30L, 40L, 40L, 30L, 20L);
  }

  @Test
  void changesAddUpBeforeTheyStopAtZero() {
    assertThat(delaysMs("{at: 1s, for: 2s, up: {delay: -30ms}}, {at: 2s, up: {delay: +25ms}}", 4))
        .containsExactly(10L, 0L, 5L, 35L);
  }

  @Test
  void anEndlessChangeThatRepeatsIsARamp() {
    assertThat(delaysMs("{at: 1s, every: 1s, up: {delay: +1ms}}", 4))
        .containsExactly(10L, 11L, 12L, 13L);
  }

  @Test
  void extraRttIsSplitBetweenTheDirections() {
    Rig rig = Rig.with("events: [{at: 0s, for: 1s, extra_rtt: 30ms}]");
    rig.up(KILOBYTE, 0);
    rig.down(KILOBYTE, MS);
    assertThat(rig.drain().times()).containsExactly(15 * MS, 16 * MS);
  }

  @ParameterizedTest
  @CsvSource({"flow, 4", "run, 2"})
  void theClockStartsWithTheFlowOrWithTheApply(String clock, long lostAtSeconds) {
    Rig rig =
        new Rig(8, 64, 1)
            .apply(
                Rig.profile(
                    "events: [{at: 1s, for: 1s, clock: " + clock + ", up: {blackout: true}}]"),
                SECOND);
    rig.up(udp(7, 7), SECOND);
    rig.up(udp(7, 7), 1500 * MS);
    rig.stream(
        KILOBYTE, 4, (lostAtSeconds - 1) * SECOND + (clock.equals("run") ? SECOND : 0), SECOND);
    assertThat(rig.drain().lost)
        .extracting(Rig.Lost::timeNs)
        .containsExactly(lostAtSeconds * SECOND);
  }

  @ParameterizedTest
  @CsvSource({"20, 3", "2000, 300"})
  void aBlackoutLastsAsLongAtAnyFrameRate(int perSecond, int lost) {
    Rig rig = Rig.with("events: [{at: 1s, for: 150ms, both: {blackout: true}}]");
    rig.stream(KILOBYTE, 2 * perSecond, 0, SECOND / perSecond);
    assertThat(rig.drain().lost)
        .hasSize(lost)
        .allMatch(
            frame -> frame.timeNs() >= SECOND && frame.timeNs() < 1150 * MS && frame.event() == 1);
  }

  @Test
  void aFreezeHoldsFramesAndThenLetsThemGoInOrder() {
    Rig rig = Rig.with("up: {delay: 1ms}, events: [{at: 10ms, for: 990ms, up: {freeze: true}}]");
    rig.stream(KILOBYTE, 500, 0, MS);
    assertThat(rig.drain().numbers()).hasSize(500).isSorted();
    assertThat(rig.times().subList(10, 500)).containsOnly(1001 * MS);
  }

  @Test
  void aVolumeEventActsOnTheFirstFrameAfterItsBytes() {
    Rig rig = Rig.with("events: [{after: 2500B, every: 4kB, up: {drop: 1p}}]");
    rig.stream(KILOBYTE, 13, 0, MS);
    assertThat(rig.drain().lostNumbers()).containsExactly(4L, 8L, 12L);
  }

  @Test
  void aDebtInBytesTakesWholeFramesAndForgetsTheOvershoot() {
    Rig rig = Rig.with("events: [{at: 1ms, every: 5ms, up: {drop: 1001B}}]");
    rig.stream(KILOBYTE, 10, 0, MS);
    assertThat(rig.drain().lostNumbers()).containsExactly(2L, 3L, 7L, 8L);
  }

  @Test
  void eachFlowHasItsOwnSteps() {
    Rig rig =
        Rig.with(
            "up: {rate: 2Mbit, queue: unlimited}, events: [{at: 5s, for: 5s, every: 10s, up: {rate: +2Mbit}}]");
    rig.keepsBytes = false;
    rig.stream(udp(1, 9).length(1000), 4000, 0, 0);
    rig.stream(udp(2, 9).length(1000), 4000, 3 * SECOND, 0);
    rig.drain();
    for (long flow = 1; flow <= 2; flow++) {
      long number = flow;
      Map<Long, Long> perStep =
          rig.sent.stream()
              .filter(frame -> frame.flow() == number)
              .collect(
                  Collectors.groupingBy(
                      frame -> (frame.timeNs() - 1 - (number - 1) * 3 * SECOND) / (5 * SECOND),
                      Collectors.counting()));
      assertThat(perStep).isEqualTo(Map.of(0L, 1250L, 1L, 2500L, 2L, 250L));
    }
  }

  @Test
  void aOneOffCountsFromWhenItIsAppliedAndReachesUnmatchedTraffic() {
    Rig rig = Rig.with("match: port 7, up: {delay: 1ms}");
    rig.change(
        new Change.Fire(null, null, Event.timed(0, 3 * SECOND, 0, Effect.BLACKOUT)), 10 * SECOND);
    Rig.every(
        5,
        10 * SECOND,
        SECOND,
        atNs -> {
          rig.up(udp(7, 7), atNs);
          rig.down(udp(8, 8), atNs);
        });
    assertThat(rig.drain().lost)
        .hasSize(6)
        .allMatch(frame -> frame.timeNs() < 13 * SECOND && frame.event() == Place.ONE_OFF);
  }
}
