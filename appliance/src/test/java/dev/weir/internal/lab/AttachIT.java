package dev.weir.internal.lab;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.internal.bridge.testbed.Cli;
import dev.weir.internal.bridge.testbed.Job;
import dev.weir.internal.bridge.testbed.Ping;
import dev.weir.internal.bridge.testbed.Weir;
import dev.weir.internal.control.ControlClient;
import dev.weir.internal.linux.namespace.Namespace;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * {@code weir attach} on namespaces wired as Docker wires them: the container's {@code eth0} is a
 * veth whose other end is in a bridge. The machine that has the bridge is a namespace too.
 */
class AttachIT {
  private static final String ADDRESS = "172.17.0.2";

  @TempDir Path folder;
  private Namespace machine;
  private Namespace container;

  @BeforeEach
  void wire() {
    Weir.requireRoot();
    machine = new Namespace();
    container = new Namespace();
    machine.ip(
        """
        link add docker0 type bridge
        address add 172.17.0.1/16 dev docker0
        address add fd17::1/64 dev docker0 nodad
        link add veth1 type veth peer name eth0 netns %d
        link set veth1 master docker0 up
        link set docker0 up
        """
            .formatted(container.pid()));
    container.ip(
        """
        link set lo up
        link set eth0 addrgenmode none
        link set eth0 up
        address add 172.17.0.2/16 dev eth0
        address add fd17::2/64 dev eth0 nodad
        route add default via 172.17.0.1
        """);
    container.tune("ipv4/conf/all/rp_filter=1");
    Job.until(() -> !ping(ADDRESS).tripsMs().isEmpty(), () -> "the container's network");
  }

  @AfterEach
  void unwire() {
    if (machine != null) {
      container.close();
      machine.close();
    }
  }

  private Job attach(String... options) {
    List<String> command = Weir.command("attach", "--memory=64MiB", "--late-limit=1s");
    command.addAll(List.of(options));
    ProcessBuilder program = machine.command(command);
    program.environment().put("WEIR_SOCKET", "" + folder.resolve("control.sock"));
    program.environment().put("PATH", folder + ":" + System.getenv("PATH"));
    return new Job(program);
  }

  private Ping ping(String address) {
    List<String> ping = List.of("ping", "-c3", "-i.02", "-W.5", address);
    return Ping.parse(new Job(machine.command(ping)).await().out());
  }

  private String setUp() {
    return container.run("sh", "-c", "ip -brief address; ip route; ip -6 route; tc qdisc");
  }

  private String redis(String script) {
    return machine.run("sh", "-c", script.replace("CLI", "redis-cli -h " + ADDRESS));
  }

  private long resentSegments() {
    String counters = container.run("nstat", "-asz", "TcpRetransSegs");
    return Long.parseLong(counters.replaceAll("(?s).*TcpRetransSegs +(\\d+).*", "$1"));
  }

  @Test
  void aRunningRedisIsOneRoundTripAwayItsTcpSendsAgainAndAStopLeavesNoTrace() throws IOException {
    String before = setUp();
    List<String> server = List.of("redis-server", "--protected-mode", "no", "--save", "");
    try (Job redis = new Job(container.command(server)).awaitText("Ready to accept");
        Job listener =
            new Job(machine.command(List.of("redis-cli", "-h", ADDRESS, "blpop", "list", "80")));
        Job weir = attach("--pid=" + redis.pid(), "--rtt=100ms", "--loss=2%", "--as-server")) {
      weir.awaitText("weir: ready");
      String csv = redis("redis-benchmark -h " + ADDRESS + " -t ping_mbulk -c 1 -n 5 --csv");
      double shortestMs =
          Double.parseDouble(csv.replaceAll("(?s).*PING_MBULK(\",\"([^\"]*)){3}.*", "$2"));
      assertThat(shortestMs).isBetween(100.0, 150.0);
      assertThat(ping("fd17::2").tripsMs()).allMatch(ms -> ms >= 100);
      assertThat(new ControlClient(folder.resolve("control.sock")).status().bridge().waysIn())
          .containsExactly("attach eth0 in /proc/" + redis.pid() + "/ns/net");
      redis("CLI rpush list kept");
      assertThat(listener.await().out()).as("on a connection from before").contains("kept");

      Cli.run("apply", "--down-loss=2%", "--socket=" + folder.resolve("control.sock")).succeeded();
      Path blob = folder.resolve("blob");
      redis(
          "head -c 2000000 /dev/urandom >%s && CLI -x set blob <%1$s && CLI --raw get blob | cmp -n 2000000 - %1$s"
              .formatted(blob));
      assertThat(resentSegments()).isGreaterThan(5);
      assertThat(ping("fd17::2").tripsMs()).isNotEmpty();
      assertThat(attach("--pid=" + redis.pid()).await().err()).contains("another weir is attached");

      weir.signal("TERM");
      weir.await().succeeded();
      assertThat(setUp()).isEqualTo(before);
      assertThat(redis("CLI ping")).contains("PONG");
    }
  }

  @Test
  void aContainerHasItsNetworkBackAfterAKill() throws IOException {
    String before = setUp();
    Path docker =
        Files.writeString(folder.resolve("docker"), "#!/bin/sh\necho pid " + container.pid());
    assertThat(docker.toFile().setExecutable(true)).isTrue();
    try (Job weir = attach("--container=database", "--loss=100%").awaitText("weir: ready")) {
      assertThat(ping(ADDRESS).tripsMs()).isEmpty();

      weir.signal("KILL");
      weir.await();
    }
    Job.until(() -> setUp().equals(before), this::setUp);
    assertThat(ping(ADDRESS).tripsMs()).hasSize(3);
  }

  @Test
  void itEndsWithItsContainer() {
    try (Job weir =
        attach("--netns=/proc/" + container.pid() + "/ns/net").awaitText("weir: ready")) {
      container.close();

      assertThat(weir.await().succeeded().err()).contains("the container has ended");
    }
  }

  @Test
  void whatCannotBeAttachedToIsRefusedAndLeftAlone() {
    Job.Result own = attach("--pid=" + machine.pid()).await();
    assertThat(own.status()).isEqualTo(2);
    assertThat(own.err()).hasLineCount(1).contains("this machine's own network");

    container.ip("link add eth1 up type veth peer name eth2\n");
    assertThat(Cli.run("attach", "--pid", container.pid()).err())
        .contains("eth0, eth1 with --interface");
    assertThat(Cli.run("attach", "--pid", container.pid(), "--interface=lo").err())
        .contains("'lo' is not among");
    assertThat(Cli.run("attach", "--netns", folder).err()).contains("is not a network namespace");
    assertThat(Cli.run("attach", "--netns", folder.resolve("none")).err()).contains("there is no");
    assertThat(Cli.run("attach").err()).contains("--container, --netns and --pid");
    assertThat(setUp()).doesNotContain("weir");
  }
}
