package dev.weir.internal.offline.impair;

import static dev.weir.internal.record.Captures.MS;
import static dev.weir.internal.record.Captures.stream;
import static dev.weir.internal.record.Captures.udp;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.internal.bridge.testbed.Cli;
import dev.weir.internal.bridge.testbed.Job;
import dev.weir.internal.record.Captures;
import dev.weir.internal.record.Captures.Seen;
import dev.weir.internal.text.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What {@code weir impair} does to frames, exact to the nanosecond. */
class ImpairTest {
  @TempDir Path folder;
  private JsonNode summary;

  @Test
  void framesOf1200BytesAt500KbitLeave19Point2MsApart() {
    List<Seen> out = impair(stream(100, 0, 1000, 1200), "--rate=500kbit", "--queue=unlimited");
    assertThat(out)
        .extracting(Seen::timeNs)
        .isEqualTo(LongStream.rangeClosed(1, 100).mapToObj(n -> n * 19_200_000).toList());
  }

  @Test
  void tenThousandFlowsWithOneDeadlineLeaveInArrivalOrder() {
    List<Seen> in =
        IntStream.range(0, 10_000)
            .mapToObj(index -> udp(0, 1024 + index * 7919 % 60_000, true, 100, index))
            .toList();
    List<Seen> out = impair(in, "--delay=10ms", "--scope=flow");
    assertThat(summary.at("/profiles/0/flows").asInt()).isEqualTo(10_000);
    assertThat(tags(out)).isEqualTo(tags(in));
    assertThat(out).allMatch(seen -> seen.timeNs() == 10 * MS);
  }

  @Test
  void theSameSeedGivesIdenticalBytes() throws IOException {
    List<byte[]> files = new ArrayList<>();
    for (int seed : new int[] {5, 5, 6}) {
      String netem = "--netem=delay 9ms 3ms loss 5% corrupt 5% duplicate 5% reorder 5%";
      impair(stream(1000, MS, 1000, 300), netem, "--seed=" + seed);
      files.add(Files.readAllBytes(folder.resolve("out.pcap")));
    }
    assertThat(files.get(0)).isEqualTo(files.get(1)).isNotEqualTo(files.get(2));
  }

  @Test
  void neitherOtherProfilesTrafficNorTheSourcePortChangesAFlowsLosses() throws IOException {
    String profile =
        profile(
            """
            profiles:
              - {name: other, match: udp src port 9, both: {loss: 50%}}
              - {name: ours, both: {loss: 10%}}
            """);
    List<Integer> alone = tags(impair(stream(2000, MS, 1000, 100), profile));
    assertThat(alone).hasSizeBetween(1740, 1860);
    assertThat(tags(impair(stream(2000, MS, 2000, 100), profile))).isEqualTo(alone);
    List<Seen> mixed =
        Stream.concat(stream(3000, MS / 2, 9, 200).stream(), stream(2000, MS, 1000, 100).stream())
            .sorted(Comparator.comparing(Seen::timeNs))
            .toList();
    List<Seen> ours = impair(mixed, profile).stream().filter(it -> it.wireLength() == 100).toList();
    assertThat(tags(ours)).isEqualTo(alone);
  }

  @Test
  void aRateChangeActsOnTheFrameInService() throws IOException {
    String profile = link("both: {rate: 12kbit}", "{at: 200ms, both: {rate: 60kbit}}");
    assertThat(impair(stream(1, 0, 1000, 1500), profile))
        .extracting(Seen::timeNs)
        .containsExactly(360 * MS);
  }

  @Test
  void aRateOfZeroAndBackLosesNothingThatFittedTheQueue() throws IOException {
    String profile = link("both: {rate: 8Mbit, queue: 50p}", "{at: 5ms, for: 1s, both: {rate: 0}}");
    List<Seen> in = stream(40, 10 * MS, 1000, 1000);
    List<Seen> out = impair(in, profile);
    assertThat(tags(out)).isEqualTo(tags(in));
    assertThat(out.get(1).timeNs()).isEqualTo(1006 * MS);
  }

  @Test
  void aBlackoutLastsAsLongAt20AsAt2000FramesASecond() throws IOException {
    String profile = link("both: {delay: 1ms}", "{at: 500ms, for: 150ms, both: {blackout: true}}");
    for (int perSecond : new int[] {20, 2000}) {
      List<Seen> in = stream(perSecond, 1000 * MS / perSecond, 1000, 100);
      List<Seen> outside =
          in.stream().filter(it -> it.timeNs() < 500 * MS || it.timeNs() >= 650 * MS).toList();
      assertThat(tags(impair(in, profile))).isEqualTo(tags(outside));
      assertThat(summary.at("/frames/dropped/outage").asInt()).isEqualTo(perSecond * 150 / 1000);
    }
  }

  @Test
  void aSaturatedTraceDeliversOnePacketAtEachOfItsTimesAndRepeats() throws IOException {
    Path trace = Files.writeString(folder.resolve("trace"), "0\n3\n3\n4\n20\n");
    List<Seen> out =
        impair(stream(12, 0, 1000, 1514), "--rate={trace: " + trace + "}", "--queue=unlimited");
    assertThat(out)
        .extracting(seen -> (double) seen.timeNs() / MS)
        .containsExactly(0.0, 3.0, 3.0, 4.0, 20.0, 20.0, 23.0, 23.0, 24.0, 40.0, 40.0, 43.0);
  }

  @Test
  void upRunsFromWhoeverOpenedTheFlowUnlessAFilterNamesTheClient() throws IOException {
    String profile = link("up: {delay: 1ms}, down: {delay: 5ms}", "");
    List<Seen> in = List.of(udp(0, 1000, false, 100, 0), udp(100 * MS, 1000, true, 100, 1));
    assertThat(impair(in, profile)).extracting(Seen::timeNs).containsExactly(MS, 105 * MS);
    assertThat(impair(in, profile, "--client=src port 1000"))
        .extracting(Seen::timeNs)
        .containsExactly(5 * MS, 101 * MS);
    assertThat(run(in, profile, "--client=port 1000").err()).contains("matches every frame");
  }

  @Test
  void aTimestampThatGoesBackIsClampedAndCounted() {
    List<Seen> in =
        LongStream.of(10, 5, 30, 20).mapToObj(ms -> udp(ms * MS, 1000, true, 100, 0)).toList();
    assertThat(impair(in, "--delay=1ms"))
        .extracting(Seen::timeNs)
        .containsExactly(11 * MS, 11 * MS, 31 * MS, 31 * MS);
    assertThat(summary.at("/frames/clamped").asInt()).isEqualTo(2);
  }

  @Test
  @Tag("slow")
  void aQueueThatIsFrozenForEverEndsTheRunWithItsFramesHeld() throws IOException {
    String freeze = "{at: 5ms, both: {freeze: true}}";
    String restless = ", {at: 0, for: 1s, every: 2s, both: {delay: 1ms}}";
    for (String events : List.of(freeze, freeze + restless)) {
      Job.Result result = run(stream(5, 10 * MS, 1000, 100), link("both: {rate: 1Gbit}", events));
      assertThat(result.succeeded().err()).contains("lacks 4 frames that never left");
      assertThat(Captures.read(folder.resolve("out.pcap"))).hasSize(1);
    }
  }

  @Test
  void runningOutOfMemoryIsAFaultAndNotALossAndFailsTheCommand() {
    Job.Result result = run(stream(100, 1, 1000, 100), "--delay=1s", "--memory=64KiB", "--json");
    assertThat(result.status()).isEqualTo(1);
    summary = Json.read("output", result.out(), JsonNode.class);
    List<Seen> out = Captures.read(folder.resolve("out.pcap"));
    assertThat(summary.at("/valid").asBoolean()).isFalse();
    assertThat(out).hasSizeBetween(1, 32);
    assertThat(summary.at("/faults/pool_exhausted").asInt()).isEqualTo(100 - out.size());
  }

  private String link(String settings, String events) throws IOException {
    return profile("profiles: [{name: test, " + settings + ", events: [" + events + "]}]");
  }

  private String profile(String text) throws IOException {
    return "--profile=" + Files.writeString(folder.resolve("profile.yaml"), text);
  }

  private List<Seen> impair(List<Seen> in, String... options) {
    summary = Cli.json(command(in, options));
    return Captures.read(folder.resolve("out.pcap"));
  }

  private Job.Result run(List<Seen> in, String... options) {
    return Cli.run(command(in, options));
  }

  private Object[] command(List<Seen> in, String... options) {
    Path input = Captures.write(folder.resolve("in.pcap"), in);
    return Stream.concat(Stream.of("impair", input, folder.resolve("out.pcap")), Stream.of(options))
        .toArray();
  }

  private static List<Integer> tags(List<Seen> packets) {
    return packets.stream().map(Seen::tag).toList();
  }
}
