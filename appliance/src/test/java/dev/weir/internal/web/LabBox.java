package dev.weir.internal.web;

import dev.weir.internal.bridge.testbed.Job;
import dev.weir.internal.bridge.testbed.RunningBridge;
import dev.weir.internal.bridge.testbed.Testbed;
import dev.weir.internal.bridge.testbed.Weir;
import dev.weir.internal.control.ControlClient;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.agrona.CloseHelper;

/** A recording bridge between two namespaces, and {@code weir web} for it on loopback. */
final class LabBox implements AutoCloseable {
  final Testbed testbed = new Testbed();
  final Path run = testbed.file("run");
  final Path tokenFile = testbed.file("token");
  final RunningBridge bridge;
  final ControlClient control;
  final Job web;
  final String token;
  final Http anyone;
  final Http holder;
  private Job proxy;

  LabBox(String... more) throws IOException {
    Stream<String> options = Stream.of("--delay=1ms", "--capture", "--out=" + run);
    bridge = testbed.launch(0, Stream.concat(options, Stream.of(more)).toArray(String[]::new));
    control = new ControlClient(bridge.socket());
    web =
        Weir.start("web", "--listen=0", "--token-file=" + tokenFile, "--socket=" + bridge.socket());
    try {
      String log = web.awaitText("the token in").err();
      anyone = new Http(Integer.parseInt(log.replaceAll("(?s).*http://127.0.0.1:(\\d+)/.*", "$1")));
      token = Files.readString(tokenFile).strip();
      holder = anyone.with("Authorization: Bearer " + token);
      bridge.awaitReady();
    } catch (AssertionError | RuntimeException notStarted) {
      close();
      throw notStarted;
    }
  }

  /** Starts a proxy to {@code weir web} on the socket of a bridge that has stopped. */
  Job restartAsProxy(String conditions) {
    String target = "--to=127.0.0.1:" + anyone.port();
    List<String> command =
        Weir.command("proxy", "--listen=0", target, conditions, "--socket=" + bridge.socket());
    proxy = new Job(new ProcessBuilder(command));
    return proxy.awaitText(" -> ");
  }

  long revision() {
    return control.status().control().revision();
  }

  @Override
  public void close() {
    CloseHelper.close(proxy);
    web.close();
    bridge.close();
    testbed.close();
  }
}
