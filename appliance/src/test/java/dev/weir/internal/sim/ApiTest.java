package dev.weir.internal.sim;

import static dev.weir.internal.sim.Topologies.scripted;
import static java.time.Duration.ZERO;
import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.api.Link;
import dev.weir.api.Node;
import dev.weir.api.Packet;
import dev.weir.api.Protocol;
import dev.weir.api.Result;
import dev.weir.api.Simulation;
import dev.weir.api.SimulationException;
import dev.weir.api.Timer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;

/** What a user's protocol sees, and what happens when it goes wrong. */
class ApiTest {
  private static final String PAIR = "links: [{line: [a, b], delay: 10ms}]\n";
  private static final String SMALL = "limits: {steps: 10000, memory: 1MiB}\n" + PAIR;

  private final List<String> log = new ArrayList<>();
  private final List<Packet> packets = new ArrayList<>();

  @Test
  void theLargestPacketArrivesAsItWasWhenSent() {
    byte[] bytes = new byte[Link.MAX_PACKET];
    new Random(1).nextBytes(bytes);
    byte[] original = bytes.clone();

    Consumer<Node> send =
        node -> {
          node.link("b").send(bytes);
          bytes[0]++;
        };
    scripted(PAIR, send, packets::add).run();

    assertThat(packets).hasSize(1);
    assertThat(packets.get(0).bytes()).isEqualTo(original);
    assertThat(packets.get(0).link().peer()).isEqualTo("a");
  }

  @Test
  void tiesGoInTheOrderTheyWereScheduled() {
    Consumer<Node> schedule =
        node -> {
          node.after(ofMillis(10), () -> log.add("timer 1"));
          node.link("b").send(new byte[] {2});
          node.after(ofMillis(10), () -> log.add("timer 3"));
          node.link("b").send(new byte[] {4});
        };
    scripted(PAIR, schedule, packet -> log.add("packet " + packet.bytes()[0])).run();

    assertThat(log).containsExactly("timer 1", "packet 2", "timer 3", "packet 4");
  }

  @Test
  void cancellingTwiceLeavesOtherTimersAlone() {
    Consumer<Node> schedule =
        node -> {
          Timer first = node.after(ofMillis(1), () -> log.add("cancelled"));
          first.cancel();
          node.after(ofMillis(2), () -> log.add("kept " + node.now().toMillis()));
          first.cancel();
        };
    scripted(PAIR, schedule, packets::add).run();

    assertThat(log).containsExactly("kept 2");
  }

  @Test
  void bothEndsHearOfFailuresOnceHoweverTheyOverlap() {
    Simulation.parse(
            PAIR
                + "failures: [{node: a, at: 1ms, for: 2ms}, {link: [b, a], at: 2ms, for: 2ms},"
                + " {node: b, at: 4ms, for: 1ms}]")
        .protocol(Listener::new)
        .run();

    assertThat(log)
        .containsExactly("a start 0", "b start 0", "a down 1", "b down 1", "a up 5", "b up 5");
  }

  @Test
  void anIcmpLinkHandsATooBigPacketBackAfterTheSendReturns() {
    Result result =
        Simulation.parse("links: [{line: [a, b], mtu: {size: 100, oversize: icmp}}]")
            .protocol(
                node -> {
                  if (node.name().equals("a")) {
                    node.after(ZERO, () -> sendAround(node.link("b")));
                  }
                  return new Listener(node);
                })
            .run();

    assertThat(log).endsWith("sent", "b got 100 0", "a too big 101 for 100 0");
    assertThat(result.frames().dropped()).containsEntry("mtu", 1L);
  }

  @Test
  void theMtuFollowsEvents() {
    String yaml = "links: [{line: [a, b], events: [{at: 1ms, up: {mtu: 500}}]}]";
    Consumer<Node> look =
        node -> {
          log.add("" + node.link("b").mtu());
          node.after(ofMillis(1), () -> log.add("" + node.link("b").mtu()));
        };
    scripted(yaml, look, packets::add).trials(2).run();

    assertThat(log).containsExactly("65535", "500", "65535", "500");
  }

  @Test
  void onlyAnEcnCapablePacketIsMarkedInsteadOfLost() {
    Consumer<Node> send =
        node -> {
          node.link("b").send(new byte[1]);
          node.link("b").sendEcnCapable(new byte[2]);
        };
    scripted("links: [{line: [a, b], loss: {mean: 100%, ecn: true}}]", send, packets::add).run();

    assertThat(packets).singleElement().matches(it -> it.congested() && it.bytes().length == 2);
  }

  @Test
  void randomNumbersBelongToASeedATrialAndANode() {
    Simulation simulation =
        Simulation.parse(PAIR)
            .protocol(
                node -> {
                  log.add("" + node.random().nextLong());
                  return packets::add;
                });

    simulation.trials(2).run();
    simulation.seed(2).run();
    assertThat(log).hasSize(6).doesNotHaveDuplicates();
    simulation.onlyTrial(2).run();
    assertThat(log.subList(6, 8)).isEqualTo(log.subList(2, 4));
  }

  @Test
  void ownCodeIsMeasuredAndJudgedLikeTheBuiltInNodes() {
    Result result =
        Simulation.parse(PAIR + "traffic: [{from: a, to: b, size: 4}]\nexpect: [{latency: 10ms}]")
            .protocol(Topologies.Direct::new)
            .run();

    assertThat(result.expectations()).singleElement().returns("10ms", Result.Expectation::measured);
    assertThat(result.passed()).isTrue();
  }

  @Test
  void aTimerThatNeverStopsIsARunaway() {
    assertStops(SMALL, node -> repeat(node, ZERO), "at 0ms in trial 1 of seed 1: runaway", "steps");
    assertStops(SMALL, node -> repeat(node, Duration.ofDays(1)), "over ten years", "duration");
  }

  @Test
  void aDurationEndsATimerThatNeverStops() {
    Result result = scripted("duration: 5ms\n" + SMALL, n -> repeat(n, ofMillis(1)), p -> {}).run();

    assertThat(result.counter("ticks")).isEqualTo(6);
  }

  @Test
  void aLoopWithinOneCallIsARunaway() {
    assertStops(SMALL, node -> forEver(() -> node.link("b").send(new byte[1])), "limits.memory");
    assertStops(SMALL, node -> forEver(() -> node.after(ZERO, () -> {})), "512 timers");
    assertStops(SMALL, node -> forEver(() -> node.after(ZERO, () -> {}).cancel()), "10,000 steps");
  }

  @Test
  void catchingTheRunawayDoesNotHideIt() {
    assertStops(
        SMALL,
        node -> assertThatThrownBy(() -> forEver(() -> node.link("b").send(new byte[1]))),
        "runaway");
  }

  @Test
  void misuseNamesTheNodeAndTheTime() {
    assertStops(SMALL, node -> node.link("c"), "'a' has no link to 'c'; use b");
    assertStops(SMALL, node -> node.link("b").send(new byte[0]), "1 to 65,535 bytes, not 0");
    assertStops(SMALL, node -> node.after(ofMillis(-1), () -> {}), "from zero to ten years");
    assertStops(SMALL, node -> node.deliver(0), "no message 0 has been sent");
    assertStops(SMALL + "traffic: [{from: a, to: b}]", later(), "not for this node");
  }

  @Test
  void whatAProtocolThrowsIsTheCause() {
    AssertionError thrown = new AssertionError("no");
    Simulation simulation =
        scripted(
            PAIR,
            node -> node.link("b").send(new byte[1]),
            packet -> {
              throw thrown;
            });

    assertThatThrownBy(simulation.seed(9).onlyTrial(7)::run)
        .hasMessageStartingWith("topology:1: node 'b' at 10ms in trial 7 of seed 9")
        .hasCause(thrown);
  }

  @Test
  void aNodeIsOfNoUseAfterItsTrial() {
    List<Link> kept = new ArrayList<>();
    scripted(PAIR, node -> kept.add(node.link("b")), packets::add).run();

    assertThatThrownBy(() -> kept.get(0).send(new byte[1])).hasMessageContaining("trial 1 is over");
  }

  private void sendAround(Link link) {
    link.send(new byte[link.mtu()]);
    link.send(new byte[link.mtu() + 1]);
    log.add("sent");
  }

  private static Consumer<Node> later() {
    return node -> node.after(ofMillis(1), () -> node.deliver(0));
  }

  private static void assertStops(String yaml, Consumer<Node> atA, String... words) {
    assertThatThrownBy(scripted(yaml, atA, packet -> {})::run)
        .isInstanceOf(SimulationException.class)
        .hasMessageStartingWith("topology:2: node 'a' at ")
        .hasMessageContainingAll(words);
  }

  private static void repeat(Node node, Duration period) {
    node.count("ticks", 1);
    node.after(period, () -> repeat(node, period));
  }

  private static void forEver(Runnable action) {
    while (true) {
      action.run();
    }
  }

  private final class Listener implements Protocol {
    private final Node node;

    Listener(Node node) {
      this.node = node;
    }

    @Override
    public void onStart() {
      note("start");
    }

    @Override
    public void onReceive(Packet packet) {
      note("got " + packet.bytes().length);
    }

    @Override
    public void onLinkDown(Link link) {
      note(link.isUp() ? "wrongly up" : "down");
    }

    @Override
    public void onLinkUp(Link link) {
      note(link.isUp() ? "up" : "wrongly down");
    }

    @Override
    public void onTooBig(Packet packet, int mtu) {
      note("too big " + packet.bytes().length + " for " + mtu);
    }

    private void note(String what) {
      log.add(node.name() + " " + what + " " + node.now().toMillis());
    }
  }
}
