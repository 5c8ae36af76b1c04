package dev.weir.internal.lab;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.internal.bridge.testbed.Job;
import dev.weir.internal.bridge.testbed.Ping;
import dev.weir.internal.bridge.testbed.RunningBridge;
import dev.weir.internal.bridge.testbed.Weir;
import dev.weir.internal.engine.stats.Summary;
import dev.weir.internal.linux.KernelFiles;
import dev.weir.internal.text.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Execution(ExecutionMode.CONCURRENT)
class LabIT {
  @TempDir Path folder;

  @Test
  void delayIsNeverShortAndItsMedianIsClose() {
    Path file = folder.resolve("summary.json");
    String ping = "ping -c 20 -i 0.1 $WEIR_SERVER";
    // Every frame is late by this limit, which alone does not change the status.
    Job.Result lab =
        Weir.run("lab", "--delay=20ms", "--late-limit=1ns", "--summary=" + file, "sh", "-c", ping);

    Ping replies = Ping.parse(lab.succeeded().out());
    Weir.report(
        "lab at 40 ms: least %.1f, median %.1f ms", replies.tripsMs().get(0), replies.medianMs());
    assertThat(replies.tripsMs()).hasSize(20).allMatch(trip -> trip >= 40);
    // A busy machine only adds time, so the shortest trip shows what Weir itself adds.
    assertThat(replies.tripsMs().get(0)).isLessThanOrEqualTo(40.3);
    assertThat(replies.medianMs()).isLessThanOrEqualTo(40 + Weir.tolerance(0.3, 5));
    Summary summary = RunningBridge.readSummary(file);
    assertThat(summary.profiles().get(0).up().sent()).isEqualTo(20);
    assertThat(summary.profiles().get(0).down().sent()).isEqualTo(20);
    assertThat(summary.frames().balances()).isTrue();
    assertThat(summary.faults().late()).isPositive();
  }

  @Test
  void theCommandKeepsItsArgumentsStreamsAndStatus() {
    String script = "cat; printf '[%s]' \"$@\" \"${LC_ALL-unset}\"; echo aside >&2; exit 7";
    ProcessBuilder program =
        new ProcessBuilder("sh", "-c", "exec \"$@\" \"$(printf '\\303\\251')\"", "sh");
    String serve = "trap 'echo last words; exit' TERM; echo from the server; sleep 60 & wait";
    program.command().addAll(Weir.command("lab", "--serve", serve, "--"));
    program.command().addAll(List.of("sh", "-c", script, "sh", "--delay", "", "@a b"));
    program.environment().keySet().removeIf(name -> name.matches("LANG|LC_.*"));

    Job.Result lab = new Job(program).input("typed\n").await();

    assertThat(lab.out()).isEqualTo("typed\n[--delay][][@a b][é][unset]");
    assertThat(lab.err()).contains("aside", "from the server");
    assertThat(lab.err()).containsPattern("(?s)last words.*\\d frames? received");
    assertThat(lab.status()).isEqualTo(7);
  }

  @Test
  void labsRunSideBySideWithoutRoot() {
    String script =
        """
        id -u
        ping -c 1 -M do -s 8952 $WEIR_SERVER6 && ping -c 1 -M do -s 8972 $WEIR_SERVER || exit
        cat /proc/sys/net/ipv4/tcp_wmem
        iperf3 -c $WEIR_SERVER6 -t 1 >/dev/null & sleep 0.7; ss -Hti; wait $!
        """;
    List<String> user = Weir.ordinaryUser(folder);
    List<String> controls = List.of("cubic", "reno");
    List<Job> labs = new ArrayList<>();
    for (String control : controls) {
      List<String> command = new ArrayList<>(user);
      command.add("weir");
      command.addAll(List.of("lab", "--delay", "100ms", "--rate", "50Mbit", "--port-mtu", "9000"));
      command.addAll(List.of("--congestion", control, "--serve", "sleep 0.3; iperf3 -s"));
      command.addAll(List.of("--wait-port", "5201", "--", "sh", "-c", script));
      labs.add(new Job(new ProcessBuilder(command).directory(folder.toFile())));
    }

    for (int index = 0; index < labs.size(); index++) {
      Job.Result lab = labs.get(index).await().succeeded();
      assertThat(lab.out()).doesNotStartWith("0\n").contains(controls.get(index), "134217728");
      assertThat(lab.err()).contains("not using AF_XDP: ", "AF_PACKET");
      // Asking for the neighbour first would cost another round trip.
      assertThat(Ping.parse(lab.out()).tripsMs()).hasSize(2).allMatch(ms -> ms >= 200 && ms < 400);
    }
  }

  @ParameterizedTest
  @CsvSource({"INT, 130", "KILL, 137"})
  void nothingIsLeftAfterASignal(String signal, int status) throws IOException {
    String serve = "setsid sleep 600 & echo server $(readlink /proc/self/ns/net); exec sleep 600";
    String script =
        "setsid sleep 600 & sleep 0.2; echo $WEIR_SOCKET $(readlink /proc/self/ns/net) up;"
            + " exec sleep 600";
    // A shell that started this test in the background has left SIGINT ignored.
    ProcessBuilder program = new ProcessBuilder("env", "--default-signal=INT");
    program.command().addAll(Weir.command("lab", "--serve", serve, "--", "sh", "-c", script));
    try (Job lab = new Job(program).awaitText(" up\n").awaitText("server net:")) {
      String[] told = lab.out().split(" ");
      // Of the bridge's own, which only some of its threads are in.
      Path packets;
      try (Stream<Path> threads = Files.list(Path.of("/proc/" + lab.pid() + "/task"))) {
        packets =
            threads
                .filter(
                    it ->
                        KernelFiles.text(it.resolve("comm")).orElse("").startsWith("weir-packets"))
                .findAny()
                .orElseThrow();
      }
      List<String> namespaces =
          List.of(
              told[1],
              lab.err().replaceAll("(?s).*server (net:\\S+).*", "$1"),
              namespaceOf(packets));
      Path scratch = Path.of(told[0]).getParent();
      assertThat(namespaces)
          .doesNotHaveDuplicates()
          .doesNotContain(namespaceOf(Path.of("/proc/self")));
      assertThat(scratch).exists();
      List<ProcessHandle> members = processesIn(namespaces);
      assertThat(members).hasSizeGreaterThanOrEqualTo(6);

      lab.signal(signal);

      assertThat(lab.await().status()).isEqualTo(status);
      Job.until(
          () ->
              members.stream().allMatch(it -> namespaceOf(Path.of("/proc/" + it.pid())).isEmpty()),
          () -> "the end of " + members);
      assertThat(scratch).doesNotExist();
    }
  }

  private static List<ProcessHandle> processesIn(List<String> namespaces) {
    return ProcessHandle.allProcesses()
        .filter(it -> namespaces.contains(namespaceOf(Path.of("/proc/" + it.pid()))))
        .toList();
  }

  private static String namespaceOf(Path process) {
    try {
      return Files.readSymbolicLink(process.resolve("ns/net")).toString();
    } catch (IOException ended) {
      return "";
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          --delay,20                            | --delay
          --congestion,warp                     | this kernel has no 'warp'
          --serve,exit 3,--wait-port,80         | the server ended with status 3
          """)
  void weirsOwnFailureIs125AndTheCommandDoesNotRun(String options, String message) {
    List<String> arguments = new ArrayList<>(List.of("lab"));
    arguments.addAll(List.of(options.split(",")));
    arguments.addAll(List.of("--", "echo", "ran"));

    Job.Result lab = Weir.run(arguments.toArray(String[]::new));

    assertThat(lab.status()).isEqualTo(125);
    assertThat(lab.out()).isEmpty();
    assertThat(lab.err()).contains(message).doesNotContain("\tat ");
  }

  @Test
  void framesThatWeirLostFailACommandThatSucceeded() {
    String flows = "for i in {1..30}; do echo >/dev/udp/$WEIR_SERVER/9; done; sleep 0.1";
    Job.Result lab = Weir.run("lab", "--delay=500ms", "--max-flows=8", "--", "bash", "-c", flows);
    assertThat(lab.status()).isEqualTo(125);
    assertThat(lab.err()).contains("flow table full");
  }

  @Test
  void theDemoMeasuresWhatItAsksFor() {
    String json = Weir.run("demo", "--json").succeeded().out();

    JsonNode results = Json.read("demo", json, JsonNode.class).path("results");
    assertThat(results).hasSize(4);
    for (JsonNode result : results) {
      Weir.report("demo %s", result);
      double asked = result.path("asked").asDouble();
      assertThat(result.path("measured").asDouble()).isBetween(0.6 * asked, 1.4 * asked);
    }
  }
}
