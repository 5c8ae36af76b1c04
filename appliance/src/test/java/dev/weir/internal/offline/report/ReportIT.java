package dev.weir.internal.offline.report;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.internal.bridge.testbed.Cli;
import dev.weir.internal.bridge.testbed.Job;
import dev.weir.internal.bridge.testbed.Weir;
import dev.weir.internal.record.RunFolder;
import dev.weir.internal.record.pcap.CaptureWriter;
import dev.weir.internal.record.pcap.LinkType;
import dev.weir.internal.text.Json;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.openqa.selenium.interactions.Actions;

/** Reports on the kernel's own TCP, checked against tshark and in Chromium. */
class ReportIT {
  private static final String NAME = "</script><script>alert(1)</script>";
  private static final int BLUE = 0x0072b2;
  private static final int ORANGE = 0xd55e00;
  private static final String PROFILE =
      """
      profiles:
        - name: "%s"
          match: tcp
          capture: true
          both: {delay: 15ms}
          up: {rate: 10Mbit, queue: 60kB}
          events:
            - {after: 300kB, every: 400kB, up: {drop: 2p}}
            - {at: 600ms, for: 400ms, up: {rate: 5Mbit}}
        - name: =1+1
          both: {delay: 25ms}
      """
          .formatted(NAME);

  @TempDir static Path folder;
  private static Path run;
  private static Browser browser;
  private static Table samples;
  private static String bulkFlow;
  private static Path sendersCapture;

  @BeforeAll
  static void recordATransferAndAPing() throws IOException {
    Browser.onPath("tshark");
    run = folder.resolve("run");
    Path profile = Files.writeString(folder.resolve("profile.yaml"), PROFILE);
    String client = "ping -c 9 -i 0.2 $WEIR_SERVER & iperf3 -c $WEIR_SERVER -C cubic -t 2; wait";
    Job lab =
        Weir.start(
            "lab",
            "--profile=" + profile,
            "--out=" + run,
            "--serve=iperf3 -s",
            "--wait-port=5201",
            "--",
            "sh",
            "-c",
            client);
    lab.await().succeeded();
    browser = new Browser();
    Cli.run("report", run, "--csv").succeeded();
    samples = Table.read(run.resolve("report.csv"));
    bulkFlow =
        Table.read(run.resolve("report-flows.csv")).rows().stream()
            .max(Comparator.comparing(row -> Long.valueOf(row.get("delivered_bytes"))))
            .orElseThrow()
            .get("flow");
    sendersCapture = RunFolder.open(run).captures(Long.parseLong(bulkFlow)).get(0).path();
  }

  @AfterAll
  static void closeBrowser() {
    if (browser != null) {
      browser.close();
    }
  }

  @Test
  void roundTripsAgreeWithTsharkAndTheJournalWithTheCapture() {
    Path csv = folder.resolve("plain.csv");
    Cli.run("report", sendersCapture, "-o", folder.resolve("plain.html"), "--csv").succeeded();
    Table plain = Table.read(csv).where("direction", "up");
    Table trips = plain.where("measure", "rtt_s");
    Map<String, String> ours = new HashMap<>();
    for (Map<String, String> row : trips.where("detail", "ack").rows()) {
      ours.put(row.get("ack_frame"), row.get("frame") + "\t" + row.get("value"));
    }

    ProcessBuilder tshark =
        new ProcessBuilder(
            "tshark",
            "-n",
            "-r",
            sendersCapture.toString(),
            "-Tfields",
            "-eframe.number",
            "-etcp.analysis.acks_frame",
            "-etcp.analysis.ack_rtt",
            "-Y",
            "tcp.srcport == 5201 && tcp.analysis.ack_rtt");
    Map<String, String> theirs = new HashMap<>();
    for (String line : new Job(tshark).await().succeeded().out().lines().toList()) {
      theirs.put(line.split("\t", 2)[0], line.split("\t", 2)[1]);
    }

    // Each retransmission can account for one acknowledgement that only tshark times.
    int retransmissions = plain.values("retransmission_bytes").size();
    Weir.report(
        "%d round trips equal tshark's to the nanosecond; it has %d, with %d retransmissions",
        ours.size(), theirs.size(), retransmissions);
    assertThat(retransmissions).isPositive();
    assertThat(ours).hasSizeGreaterThan(100);
    assertThat(theirs).containsAllEntriesOf(ours);
    assertThat(theirs.size() - ours.size()).isLessThanOrEqualTo(retransmissions);
    assertThat(samples.where("flow", bulkFlow).where("direction", "up").values("rtt_s"))
        .isEqualTo(trips.numbers("value"));
  }

  @Test
  void dropsAreThoseOfTheSummaryAndPingsAreTimed() {
    var dropped = RunFolder.open(run).info().summary().frames().dropped();
    assertThat(dropped.scripted()).isPositive();
    assertThat(samples.values("drop_scripted_bytes")).hasSize((int) dropped.scripted());
    assertThat(samples.values("drop_queue_bytes")).hasSize((int) dropped.queue());
    assertThat(samples.where("profile", "'=1+1").values("rtt_s"))
        .hasSize(9)
        .allMatch(rtt -> rtt >= 0.05);
  }

  @Test
  void thePageOverlaysZoomsAndKeepsNamesAsText() throws IOException {
    Path page = folder.resolve("both.html");
    Cli.run("report", run, sendersCapture, "-o", page).succeeded();
    browser.openReport(page);
    browser.screenshot("report");

    boolean valid = RunFolder.open(run).info().summary().valid();
    assertThat(browser.text("#runs .badge")).isEqualTo(valid ? "Valid" : "Not valid");
    assertThat(browser.text("#runs")).contains("Lateness", "p99", "Capture");
    assertThat(browser.text("#legend")).contains(NAME, "configured rate", "drop", "event");
    assertThat(browser.text("#flows")).contains(NAME, "=1+1");
    assertThat(browser.count("script")).isEqualTo(3);
    assertThat(browser.number("performance.getEntriesByType('resource').length")).isZero();
    assertThat(browser.text("#charts")).contains("Round trip (ms)", "(kB)", "(Mbit/s)");
    assertThat(browser.pixels("#rtt", ORANGE)).as("the capture, on top").isGreaterThan(300);
    browser.find("[aria-label^='Plot flow 1 of flow-']").click();
    assertThat(browser.pixels("#rtt", ORANGE)).isZero();
    for (String chart : List.of("#rtt", "#in-flight", "#throughput", "#queue-delay", "#marks")) {
      assertThat(browser.pixels(chart, BLUE)).as(chart).isGreaterThan(100);
    }

    double whole = secondsInView();
    new Actions(browser.driver).dragAndDropBy(browser.find("#rtt .u-over"), 200, 0).perform();
    Job.until(() -> secondsInView() < whole / 4, () -> "the zoom");
    new Actions(browser.driver).moveToElement(browser.find("#rtt .u-over")).perform();
    browser.awaitText("#rtt output", "ms at ");
    new Actions(browser.driver).doubleClick(browser.find("#rtt .u-over")).perform();
    assertThat(secondsInView()).isEqualTo(whole);

    browser.resize(390, 1500);
    Job.until(() -> !browser.overflows(), () -> "a narrow layout");
    browser.screenshot("report-narrow");
    browser.resize(1280, 1200);
    assertThat(browser.errors()).isEmpty();
  }

  @Test
  void twoGigabytesStreamThroughASmallHeapAndEverySegmentCanBeZoomedTo() throws IOException {
    int segments = 1_400_000;
    Path pipe = folder.resolve("long.pcap");
    new Job(new ProcessBuilder("mkfifo", pipe.toString())).await().succeeded();
    ProcessBuilder command = new ProcessBuilder(Weir.command("report", pipe.toString(), "--json"));
    command.environment().put("WEIR_JAVA_OPTS", "-Xmx256m");
    Job report = new Job(command);
    CompletableFuture.runAsync(() -> writeLongTransfer(pipe, segments));

    Job.Result result = report.await().succeeded();

    JsonNode up = Json.read("output", result.out(), JsonNode.class).at("/runs/0/flows/0/up");
    assertThat(up.path("delivered_bytes").asLong()).isEqualTo(1514L * segments);
    assertThat(up.path("rtt_samples").asInt()).isEqualTo(segments);
    assertThat(result.err()).contains("weir: reading " + pipe);
    Path page = folder.resolve("long.html");
    browser.openReport(page);
    double openingMs = browser.number("performance.now()");
    browser.screenshot("report-long");
    assertThat(browser.text("#thinned")).isEmpty();
    assertThat(pointsDrawn()).isBetween(1000.0, 250_000.0);
    double zoomingMs =
        browser.number(
            """
            (() => {
              const start = performance.now();
              for (let step = 0; step < 12; step++) document.getElementById("zoom-in").click();
              return (performance.now() - start) / 12;
            })()
            """);
    double perSecond = 10_000;
    assertThat(pointsDrawn() - secondsInView() * perSecond).isBetween(-1.0, 1.0);
    Weir.report(
        "%d segments: a page of %.1f MB opens in %.0f ms and zooms in %.0f ms",
        segments, Files.size(page) / 1e6, openingMs, zoomingMs);
  }

  /** A segment every 0.1 ms; pairs are acknowledged after a time that saws from 20 to 60 ms. */
  private static void writeLongTransfer(Path pipe, int segments) {
    try (Talk talk =
        new Talk(new CaptureWriter("long.pcap", Files.newOutputStream(pipe)), LinkType.ETHERNET)) {
      long acknowledged = 0;
      for (long tick = 0; acknowledged < segments; tick++) {
        if (tick < segments) {
          talk.data(tick / 10.0, tick * 1460, 1460);
        }
        while (acknowledged < segments && tick - acknowledged > 200 + tick / 500 % 400) {
          acknowledged += 2;
          talk.ack(tick / 10.0 + 0.05, acknowledged * 1460);
        }
        if (tick == segments / 2) {
          Job.pause(Duration.ofSeconds(2)); // Long enough for progress on any machine.
        }
      }
    } catch (IOException problem) {
      throw new UncheckedIOException(problem);
    }
  }

  private static double pointsDrawn() {
    return browser.number("document.getElementById('rtt').dataset.points");
  }

  private static double secondsInView() {
    return browser.number("plots.dataset.to - plots.dataset.from");
  }
}
