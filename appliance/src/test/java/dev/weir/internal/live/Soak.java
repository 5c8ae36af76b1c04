package dev.weir.internal.live;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.internal.engine.Summary;
import dev.weir.internal.live.testbed.Job;
import dev.weir.internal.live.testbed.RunningBridge;
import dev.weir.internal.live.testbed.Testbed;
import dev.weir.internal.live.testbed.Weir;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** What {@code bin/soak} runs. Its name keeps it out of every other run. */
class Soak {
  private static final long MEMORY_SLACK_KIB = 32 * 1024;
  private static final int DESCRIPTOR_SLACK = 4;

  private record Sample(long bridgeKib, long bridgeFiles, long recorderKib, long recorderFiles) {}

  @Test
  void memoryAndDescriptorsStayFlatAndThePacketThreadAllocatesNothing() throws IOException {
    int seconds = Integer.getInteger("weir.soak.seconds", 30);
    try (Testbed testbed = new Testbed();
        RunningBridge bridge =
            testbed.bridge("--profile", Churn.EVERY_MODEL, "--out", "" + testbed.file("run"))) {
      long pid = bridge.job().pid();
      long recorder = ProcessHandle.of(pid).orElseThrow().children().findAny().orElseThrow().pid();
      List<Job> senders = Churn.start(testbed, seconds);
      List<Sample> samples = new ArrayList<>();
      while (samples.size() < 4 || senders.stream().anyMatch(Job::isAlive)) {
        bridge.control("apply", "--preset", "fios", "--capture").succeeded();
        bridge.control("apply", "--profile", Churn.EVERY_MODEL).succeeded();
        Job.pause(Duration.ofSeconds(1));
        Summary now = bridge.status();
        assertThat(now.frames().balances()).isTrue();
        Sample sample = new Sample(kib(pid), files(pid), kib(recorder), files(recorder));
        if (samples.size() % 10 == 0) {
          Weir.report("%d flows so far, %s, %s", now.flows().created(), sample, now.loop());
        }
        samples.add(sample);
      }
      senders.forEach(sender -> sender.await().succeeded());

      Summary last = bridge.stop();
      Weir.report(
          "%d applies, %s, %s, %s", 2 * samples.size(), last.frames(), last.faults(), last.loop());
      assertFlat("the bridge's KiB", samples, Sample::bridgeKib, MEMORY_SLACK_KIB);
      assertFlat("the recorder's KiB", samples, Sample::recorderKib, MEMORY_SLACK_KIB);
      assertFlat("the bridge's descriptors", samples, Sample::bridgeFiles, DESCRIPTOR_SLACK);
      assertFlat("the recorder's descriptors", samples, Sample::recorderFiles, DESCRIPTOR_SLACK);
      assertThat(last.loop().allocatedBytes()).isZero();
    }
  }

  /** The peak of the last quarter against that of all before, by when heaps have their size. */
  private static void assertFlat(
      String what, List<Sample> samples, ToLongFunction<Sample> figure, long slack) {
    int cut = samples.size() * 3 / 4;
    long before = samples.stream().limit(cut).mapToLong(figure).max().orElseThrow();
    long after = samples.stream().skip(cut).mapToLong(figure).max().orElseThrow();
    Weir.report("%s: at most %d, and %d in the last quarter", what, before, after);
    assertThat(after).as(what).isLessThanOrEqualTo(before + slack);
  }

  /** Proportional, since a collector may map its heap more than once; files' pages left out. */
  private static long kib(long pid) throws IOException {
    try (Stream<String> lines = Files.lines(Path.of("/proc/" + pid + "/smaps_rollup"))) {
      return lines
          .filter(line -> line.matches("Pss_(Anon|Shmem):.*"))
          .mapToLong(line -> Long.parseLong(line.replaceAll("[^0-9]", "")))
          .sum();
    }
  }

  private static long files(long pid) throws IOException {
    try (Stream<Path> descriptors = Files.list(Path.of("/proc/" + pid + "/fd"))) {
      return descriptors.count();
    }
  }
}
