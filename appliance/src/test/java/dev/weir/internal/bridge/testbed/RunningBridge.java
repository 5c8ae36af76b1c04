package dev.weir.internal.bridge.testbed;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.internal.control.ControlClient;
import dev.weir.internal.engine.stats.Summary;
import dev.weir.internal.linux.namespace.Namespace;
import dev.weir.internal.text.Json;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * A {@code weir bridge} in a {@link Testbed}, with a socket of its own. Unless told otherwise it
 * backs off when idle, so that traffic has the CPUs, and has a late limit that a busy machine
 * meets.
 */
public final class RunningBridge implements AutoCloseable {
  /** The environment of a bridge whose speed or allocation is checked: Java as users get it. */
  public static final Map<String, String> OPTIMISED = Map.of("WEIR_JAVA_OPTS", "");

  /** A niceness at which frames do not wait for other tests' browsers and starting JVMs. */
  private static final int AHEAD_OF_OTHER_TESTS = -10;

  private final Path socket;
  private final Path summary;
  private final Job job;

  RunningBridge(
      Namespace namespace,
      Path socket,
      Path summary,
      Map<String, String> environment,
      String... options) {
    List<String> command = Weir.command("bridge", "--summary", summary.toString());
    command.addAll(List.of(options));
    if (!command.contains("--downlink_iface")) {
      unlessGiven(command, "--client", "client");
      unlessGiven(command, "--server", "server");
    }
    unlessGiven(command, "--socket", socket.toString());
    unlessGiven(command, "--idle", "backoff");
    unlessGiven(command, "--late-limit", "1s");
    this.socket = Path.of(command.get(command.indexOf("--socket") + 1));
    this.summary = summary;
    ProcessBuilder program = namespace.command(command);
    program.environment().putAll(environment);
    job = new Job(program);
  }

  private static void unlessGiven(List<String> command, String option, String value) {
    if (!command.contains(option)) {
      command.addAll(List.of(option, value));
    }
  }

  /** Reads a summary's file. */
  public static Summary readSummary(Path file) {
    try {
      return Json.read(file.toString(), Files.readString(file), Summary.class);
    } catch (IOException problem) {
      throw new UncheckedIOException(problem);
    }
  }

  /** Waits until it forwards. */
  public RunningBridge awaitReady() {
    job.awaitText("weir: ready");
    renice(AHEAD_OF_OTHER_TESTS);
    return this;
  }

  /** Sets the packet thread's niceness, unless the machine forbids it. */
  public void renice(int niceness) {
    String script = "renice $0 -p $(grep -lx weir-packets /proc/$1/task/*/comm | cut -d/ -f5)";
    new Job(new ProcessBuilder("sh", "-c", script, "" + niceness, "" + job.pid())).await();
  }

  /** Its process: for its id, its log, and signals. */
  public Job job() {
    return job;
  }

  public Path socket() {
    return socket;
  }

  /** Runs a control command, such as {@code apply --delay 5ms}, against it, in this process. */
  public Job.Result control(String... arguments) {
    return Cli.run(Stream.concat(Stream.of(arguments), Stream.of("--socket=" + socket)).toArray());
  }

  /** Its counters now. */
  public Summary status() {
    return new ControlClient(socket).status().summary();
  }

  /** Stops it, checks that its counters balance and its buffers are back, and gives its summary. */
  public Summary stop() {
    job.signal("TERM");
    Job.Result ended = job.await();
    assertThat(ended.err()).doesNotContain("never came back", "\tat ");
    assertThat(summary).as(ended.err()).exists();
    Summary last = readSummary(summary);
    assertThat(ended.status()).as(ended.err()).isEqualTo(last.faults().lost() > 0 ? 1 : 0);
    assertThat(last.frames().balances()).as("the balance of %s", last.frames()).isTrue();
    return last;
  }

  @Override
  public void close() {
    job.close();
  }
}
