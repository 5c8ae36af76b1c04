package dev.weir.internal.sim;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.api.Result;
import dev.weir.api.Simulation;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A trial depends on the seed and its number, and on nothing that ran before or beside it. */
class DeterminismTest {
  /** The trial ends with packets queued and delayed, so that each leaves the most behind. */
  private static final String BUSY =
      """
      trials: 4
      duration: 2s
      defaults: {delay: 20ms, jitter: 5ms}
      links: [{line: [a, b, c], %s}]
      traffic: [{from: a, to: c, size: 500, every: 3ms}]
      """;

  @ParameterizedTest
  @ValueSource(
      strings = {
        "loss: {mean: 5%, burst: 3}, duplicate: 5%, corrupt: 5%, reorder: 5%",
        "jitter: {amount: 10ms, distribution: pareto, half_life: 30ms, reorder: true}",
        "rate: 1Mbit, burst: 20kB, overhead: 14B",
        "rate: 1bit, burst: 100kB",
        "rate: {trace: chances.trace}",
        "rate: 1Mbit, queue: {limit: 20p, discipline: drophead}",
        "rate: 1Mbit, queue: {limit: 30kB, discipline: red}",
        "rate: 1Mbit, queue: {discipline: codel}",
        "rate: 1Mbit, queue: {discipline: fq_codel}",
        "rate: 1Mbit, queue: {limit: 2bdp, discipline: pie}",
        "slot: {min: 5ms, max: 30ms, packets: 4}",
        "outage: {mean_up: 300ms, mean_down: 100ms}",
        "rate: 1Mbit, loss: 10%, mtu: {size: 100, oversize: split, repair: 2}",
        "rate: 1Mbit, events: [{at: 300ms, for: 200ms, every: 400ms, both: {freeze: true}}]"
      })
  void aTrialAloneGoesAsItDoesAmongOthers(String keys, @TempDir Path folder) throws IOException {
    Files.writeString(folder.resolve("chances.trace"), "5\n7\n40\n47\n");
    Simulation simulation =
        Simulation.load(Files.writeString(folder.resolve("busy.yaml"), BUSY.formatted(keys)));

    Result together = simulation.run();
    List<Result> apart =
        IntStream.rangeClosed(1, 4).mapToObj(trial -> simulation.onlyTrial(trial).run()).toList();

    assertThat(apart).extracting(Result::digest).doesNotHaveDuplicates();
    assertThat(apart.stream().mapToLong(DeterminismTest::digest).sum()).isEqualTo(digest(together));
    Result.Frames frames = together.frames();
    long dropped = frames.dropped().values().stream().mapToLong(Long::longValue).sum();
    assertThat(frames.received()).isPositive();
    assertThat(frames.held()).isPositive();
    assertThat(frames.offered() + frames.duplicated())
        .isEqualTo(frames.received() + frames.held() + dropped);
  }

  @Test
  void theSeedDecidesEverything() {
    Simulation simulation = Simulation.parse(BUSY.formatted("loss: 10%"));

    List<Result> results =
        IntStream.of(5, 5, 6).parallel().mapToObj(seed -> simulation.seed(seed).run()).toList();

    assertThat(results.get(0)).isEqualTo(results.get(1));
    assertThat(results.get(0).digest()).isNotEqualTo(results.get(2).digest());
  }

  @Test
  void anotherLinkChangesNoDraw() {
    String busy = BUSY.formatted("loss: 10%");
    String wider = busy.replace("links: [", "links: [{line: [x, y, a]}, ");

    assertThat(Topologies.run(wider).digest()).isEqualTo(Topologies.run(busy).digest());
  }

  @Test
  void trialsMayTogetherOutlastTheClock() {
    Result result =
        Topologies.run(
            """
            trials: 40
            links: [{line: [a, b], delay: 1ms}]
            traffic: [{from: a, to: b, at: 87000h}]
            """);

    assertThat(result.delivery().delivered()).isEqualTo(40);
    assertThat(Topologies.latency(result).max()).hasMillis(1);
  }

  private static long digest(Result result) {
    return Long.parseUnsignedLong(result.digest(), 16);
  }
}
