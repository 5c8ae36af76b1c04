package dev.weir.internal.record;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.internal.bridge.testbed.Cli;
import dev.weir.internal.bridge.testbed.Iperf;
import dev.weir.internal.bridge.testbed.Job;
import dev.weir.internal.bridge.testbed.RunningBridge;
import dev.weir.internal.bridge.testbed.Testbed;
import dev.weir.internal.bridge.testbed.Weir;
import dev.weir.internal.engine.stats.Summary;
import dev.weir.internal.record.pcap.CaptureEncoder;
import dev.weir.internal.record.pcap.CapturedPacket;
import dev.weir.internal.record.pcap.PcapEncoder;
import dev.weir.internal.text.Json;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/** Whole recordings through {@code bin/weir}, read back by Weir and by other tools. */
@Execution(ExecutionMode.CONCURRENT)
class RecordingIT {
  private static final String PROFILE =
      """
      profiles:
        - name: bursty
          scope: shared
          both:
            delay: 5ms
            jitter: {amount: 2ms, distribution: normal}
            loss: {mean: 1%, burst: 3}
            rate: 10Mbit
            queue: {limit: 500p, discipline: codel}
      """;

  @TempDir Path folder;

  @Test
  void aLiveRunWithTwoAppliesReplaysToItsDigestAndAgreesFrameForFrame() throws Exception {
    Path run = folder.resolve("run");
    Summary live;
    try (Testbed testbed = new Testbed()) {
      String profile = "--profile=" + testbed.write("bursty.yaml", PROFILE);
      String slower = "--profile=" + testbed.write("slow.yaml", PROFILE.replace("10Mbit", "4Mbit"));
      try (RunningBridge bridge = testbed.bridge(profile, "--capture", "--out=" + run)) {
        Iperf download = new Iperf(testbed, 5201, 4, "-P", "4");
        String flood =
            "exec ping -q -c 400 -i 0.005 -l 60 -s 1400 -w 20 " + testbed.server().address();
        Job pings = testbed.start(testbed.client(), "sh", "-c", flood);
        Job.until(() -> RunFolder.open(run).captures().size() >= 12, () -> "six flows' captures");
        bridge.control("apply", slower).succeeded();
        bridge.control("event", "--delay=+10ms", "--for=300ms").succeeded();
        bridge.control("apply", profile, "--seed=2").succeeded();
        download.report();
        pings.await();
        live = bridge.stop();
      }
    }

    JsonNode replay = replay(run, 0);
    assertThat(replay.get("digest").asText()).isEqualTo(live.digest());
    assertThat(replay.at("/replay/status").asText()).isEqualTo("match");
    assertThat(Cli.json("explain", run).get("changes")).hasSize(4);
    assertThat(Cli.run("explain", run).out()).contains("CoDel found", "the loss model drew");
    long records = Agreement.check(run);
    JsonNode forged = replay(Journals.withLongerFrames(run, folder.resolve("forged"), 500), 1);
    assertThat(forged.at("/replay/status").asText()).isEqualTo("mismatch");
    Weir.report(
        "%d frames in %d flows, %s: digest %s live and %s replayed; %d captured records agree",
        live.frames().received(),
        live.flows().created(),
        live.frames().dropped(),
        live.digest(),
        replay.get("digest").asText(),
        records);
    Weir.report("frames made a byte longer: %s", forged.at("/replay/detail").asText());
    otherToolsSeeTheSame(
        RunFolder.open(run).captures().stream()
            .map(CaptureFile::path)
            .max(Comparator.comparingLong(file -> file.toFile().length()))
            .orElseThrow());
  }

  @Test
  void tenThousandFlowsAreCapturedUnderALimitOf256OpenFilesWithoutAllocating() {
    Weir.requireRoot();
    Path run = folder.resolve("run");
    String send =
        "for ((port = 10000; port < 20000; port++)); do echo >/dev/udp/$WEIR_SERVER/$port;"
            + " ((port % 250)) || sleep 0.02; done";
    List<String> command = new ArrayList<>(List.of("prlimit", "--nofile=256:256"));
    command.addAll(Weir.command("lab", "--delay=1ms", "--match=udp", "--capture", "--out=" + run));
    command.addAll(List.of("--late-limit=10s", "--", "bash", "-c", send));
    ProcessBuilder lab = new ProcessBuilder(command);
    lab.environment().putAll(RunningBridge.OPTIMISED);
    new Job(lab).await().succeeded();

    RunFolder recorded = RunFolder.open(run);
    Summary summary = recorded.info().summary();
    long flows = summary.profiles().get(0).flows();
    Weir.report(
        "%d flows in %d files under 256 descriptors; the packet thread allocated %d bytes",
        flows, recorded.captures().size(), summary.loop().allocatedBytes());
    assertThat(flows).isEqualTo(10_000);
    assertThat(recorded.info().recording()).isEqualTo(RecordingLosses.WHOLE);
    assertThat(recorded.captures()).hasSize(20_000);
    assertThat(Agreement.check(run)).isGreaterThanOrEqualTo(20_000);
    assertThat(summary.loop().allocatedBytes()).isZero();
  }

  @Test
  void impairStreamsTwoGigabytesUnderAHeapOf256Megabytes() throws IOException {
    Path pipe = folder.resolve("in.pcap");
    new Job(new ProcessBuilder("mkfifo", pipe.toString())).await().succeeded();
    ProcessBuilder impair =
        new ProcessBuilder(
            Weir.command("impair", pipe.toString(), "/dev/null", "--delay=50ms", "--json"));
    impair.environment().put("WEIR_JAVA_OPTS", "-Xmx256m");
    int frames = 1_400_000;
    try (Job job = new Job(impair)) {
      List<CapturedPacket> flows = new ArrayList<>();
      for (int port = 1; port <= 1000; port++) {
        flows.add(new CapturedPacket().wrap(Captures.udp(0, port, true, 1514, 0).bytes()));
      }
      try (OutputStream stream = Files.newOutputStream(pipe)) {
        CaptureEncoder encoder = new PcapEncoder();
        for (int index = 1; index <= frames; index++) {
          encoder.add(flows.get(index % flows.size()).timeNs(index * 10_000L));
          if (index % 40 == 0) {
            encoder.drainTo(stream);
          }
        }
      }
      Summary summary = Json.read("summary", job.await().succeeded().out(), Summary.class);
      Weir.report("%d frames of 1,514 bytes left impair under -Xmx256m", summary.frames().sent());
      assertThat(summary.frames().sent()).isEqualTo(frames);
    }
  }

  private static JsonNode replay(Path run, int status) {
    Job.Result result = Cli.run("replay", run, "--json");
    assertThat(result.status()).as(result.out() + result.err()).isEqualTo(status);
    return Json.read("replay", result.out(), JsonNode.class);
  }

  private static void otherToolsSeeTheSame(Path capture) {
    List<Captures.Seen> ours = Captures.read(capture);
    List<String> times =
        ours.stream()
            .map(seen -> Long.toString(seen.timeNs() + Captures.EPOCH_NS))
            .map(digits -> digits.replaceFirst("\\d{9}$", ".$0"))
            .toList();
    ProcessBuilder tcpdump = new ProcessBuilder("tcpdump", "-n", "-q", "-tt", "--nano", "-r", "-");
    assertThat(new Job(tcpdump.redirectInput(capture.toFile())).await().succeeded().out().lines())
        .extracting(line -> line.split(" ")[0])
        .isEqualTo(times);
    String fields = "exec tshark -n -r - -T fields -e frame.time_epoch -e frame.comment";
    ProcessBuilder tshark = new ProcessBuilder("sh", "-c", fields).redirectInput(capture.toFile());
    List<String> lines = new Job(tshark).await().succeeded().out().lines().toList();
    assertThat(lines).extracting(line -> line.split("\t")[0]).isEqualTo(times);
    assertThat(lines)
        .extracting(line -> line.split("\t")[1])
        .isEqualTo(ours.stream().map(Captures.Seen::comment).toList());
    assertThat(times).isSorted();
    Weir.report("tcpdump and tshark read the same %d times, and tshark the fates", times.size());
  }
}
