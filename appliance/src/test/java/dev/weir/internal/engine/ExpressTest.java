package dev.weir.internal.engine;

import static dev.weir.internal.engine.Packet.ACK;
import static dev.weir.internal.engine.Packet.FIN;
import static dev.weir.internal.engine.Packet.RST;
import static dev.weir.internal.engine.Packet.SYN;
import static dev.weir.internal.engine.Packet.tcp;
import static dev.weir.internal.engine.Packet.udp;
import static dev.weir.internal.engine.Rig.MS;
import static dev.weir.internal.engine.Rig.SECOND;
import static dev.weir.internal.engine.Rig.US;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.internal.packet.Side;
import dev.weir.internal.profile.Effect;
import dev.weir.internal.profile.Event;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

/**
 * The express against the engine's usual way, which every other test holds to arithmetic: an engine
 * with an observer lends no seats, and one without must agree with it in everything.
 */
class ExpressTest {
  private static final int STEPS = 1500;

  @Property(tries = 100, seed = "1")
  void aSeatChangesNoVerdictAndNoCounter(@ForAll long seed) {
    SplittableRandom random = new SplittableRandom(seed);
    int flows = pick(random, 3, 8, 64);
    int segments = pick(random, 40, 400, 8192);
    try (Rig usual = new Rig(flows, segments, 1);
        Rig express = Rig.unobserved(flows, segments, seed)) {
      long nowNs = random.nextLong(1L << 60);
      for (int step = 0; step < STEPS; step++) {
        long atNs = nowNs += gapNs(random);
        if (random.nextInt(4) == 0) {
          express.engine.advance(atNs - random.nextLong(20 * US), 1 + random.nextInt(40));
        }
        Consumer<Rig> input =
            step == 0 || random.nextInt(60) == 0 ? change(random, atNs) : batch(random, atNs);
        input.accept(usual);
        input.accept(express);
        assertThat(express.engine.digest()).isEqualTo(usual.engine.digest());
        if (random.nextInt(20) == 0) {
          assertThat(express.summary()).isEqualTo(usual.summary());
        }
        if (random.nextInt(100) == 0) {
          assertThat(flowsOf(express)).isEqualTo(flowsOf(usual));
        }
      }
      for (Rig rig : List.of(usual, express)) {
        rig.apply("profiles: []", nowNs).runTo(nowNs + 3600 * SECOND);
      }
      assertThat(express.drain().summary()).isEqualTo(usual.drain().summary());
      assertThat(express.engine.linkPool().inUse()).as("links and lanes left open").isZero();
      assertThat(express.engine.seated()).as("seats left lent").isZero();
      assertThat(express.engine.nextWakeNs()).isEqualTo(Engine.NEVER);
    }
  }

  @Example
  void onlyBusyFlowsOnOnePlainLinkOfTheirOwnHaveSeats() {
    assertThat(seatsUnder("both: {delay: 1ms, rate: 20Mbit, loss: 1%}", 0)).isEqualTo(2);
    assertThat(seatsUnder("up: {delay: 1ms}, down: {delay: 1ms, jitter: 1ms}", 0)).isEqualTo(1);
    assertThat(seatsUnder("scope: shared, both: {delay: 1ms}", 0)).isZero();
    assertThat(seatsUnder("both: {delay: 1ms}", 11 * SECOND)).isZero();
  }

  @Example
  void whatIsLeftOfABurstIsSpentAsUsual() {
    try (Rig usual = new Rig(8, 256, 1);
        Rig express = Rig.unobserved(8, 256, 2)) {
      for (Rig rig : List.of(usual, express)) {
        rig.apply(Rig.profile("both: {rate: 1Mbit, burst: 1000B}"), 0);
        rig.stream(udp(1000, 9).length(100), 2, 0, 0);
        rig.apply(Rig.profile("both: {rate: 1Mbit}"), 0);
        rig.stream(udp(1000, 9).length(100), 12, 0, 0);
      }
      assertThat(express.drain().summary()).isEqualTo(usual.drain().summary());
    }
  }

  @Example
  void anIcmpReplyFromAnOldRouteMayLayASeatedOneAnew() {
    try (Rig usual = new Rig(8, 256, 1);
        Rig express = Rig.unobserved(8, 256, 2)) {
      for (Rig rig : List.of(usual, express)) {
        rig.apply(
            Rig.profile(
                "hops: [{name: x, up: {delay: 20ms}}, {name: y, up: {mtu: {size: 576, oversize: icmp}}}]"),
            0);
        rig.up(udp(1000, 9).length(1000), 0);
        rig.apply(Rig.profile("both: {delay: 30ms}"), MS);
        Rig.every(3, 2 * MS, MS, atNs -> rig.down(udp(1000, 9), atNs));
        rig.apply("profiles: [{name: other, both: {delay: 1ms}}]", 10 * MS).drain();
      }
      assertThat(usual.summary().frames().generated()).isOne();
      assertThat(express.summary()).isEqualTo(usual.summary());
      assertThat(flowsOf(express)).isEqualTo(flowsOf(usual));
    }
  }

  @Example
  void moreFlowsThanTheSendingLinesHoldKeepTheirTurns() {
    int flows = 6000;
    try (Rig usual = new Rig(flows, 8 * flows, 1);
        Rig express = Rig.unobserved(flows, 8 * flows, 2)) {
      for (Rig rig : List.of(usual, express)) {
        rig.keepsBytes = false;
        rig.apply(Rig.profile("both: {delay: 1ms, rate: 1Mbit, loss: 1%}"), 0);
        for (long round = 0; round < 6; round++) {
          for (int flow = 0; flow < flows; flow++) {
            rig.up(udp(1024 + flow, 9).length(100), round * 500 * US);
          }
        }
      }
      assertThat(express.engine.seated()).isEqualTo(flows);
      for (Rig rig : List.of(usual, express)) {
        rig.apply(Rig.profile("both: {rate: 3Mbit}"), 3300 * US).drain();
      }
      assertThat(express.summary()).isEqualTo(usual.summary());
    }
  }

  private static int seatsUnder(String keys, long silenceNs) {
    try (Rig rig = Rig.unobserved(8, 256, 1).apply(Rig.profile(keys), 0)) {
      for (long atNs = 0; atNs < 10 * MS; atNs += MS) {
        rig.up(udp(1000, 9), atNs);
        rig.down(udp(1000, 9), atNs);
      }
      rig.runTo(10 * MS + silenceNs);
      return rig.engine.seated();
    }
  }

  private static List<FlowRecord> flowsOf(Rig rig) {
    FlowRows rows = new FlowRows(64);
    rig.engine.copyFlows(rows, 0, Integer.MAX_VALUE);
    return rows.records();
  }

  // Mostly multiples of a frame's time at the rates below, so that timers tie.
  private static long gapNs(SplittableRandom random) {
    return random.nextInt(300) == 0
        ? random.nextLong(150 * SECOND)
        : pick(random, 0L, 10 * US, 40 * US, 200 * US, random.nextLong(100 * US));
  }

  private static Consumer<Rig> batch(SplittableRandom random, long atNs) {
    int side = random.nextInt(2);
    boolean guessed = random.nextInt(10) == 0;
    List<byte[]> frames =
        IntStream.range(0, pick(random, 1, 1, 2, 5, 40))
            .mapToObj(n -> frame(random, side))
            .toList();
    return rig -> {
      if (guessed) {
        frames.forEach(frame -> rig.accept(frame, Engine.EITHER_SIDE, atNs));
      } else {
        int[] handles = frames.stream().mapToInt(rig::allocate).toArray();
        rig.engine.accept(handles, handles.length, side, atNs);
      }
    };
  }

  private static byte[] frame(SplittableRandom random, int side) {
    int client = 1000 + random.nextInt(6);
    int flags = random.nextInt(60) == 0 ? pick(random, SYN, SYN | ACK, FIN | ACK, RST) : ACK;
    Packet packet = client % 2 == 0 ? udp(client, 53) : tcp(client, 80, flags);
    packet.ipv6(client == 1002).length(pick(random, 100, 100, 100, 500, 1514, 2500));
    if (client == 1003) {
      packet.vlans(7);
    }
    return (side == Side.CLIENT ? packet : packet.back()).bytes();
  }

  private static Consumer<Rig> change(SplittableRandom random, long atNs) {
    Change change =
        switch (random.nextInt(16)) {
          case 0 -> new Change.Bypass(random.nextInt(3) == 0);
          case 1 -> new Change.Fire(null, null, Event.timed(0, MS, 0, Effect.FREEZE));
          default ->
              new Change.Apply(
                  Rig.scenario(
                      "profiles: [%s, %s]"
                          .formatted(profile(random, "a", "tcp"), profile(random, "b", "udp"))));
        };
    return rig -> rig.change(change, atNs);
  }

  private static String profile(SplittableRandom random, String name, String match) {
    String hop = "up: %s, down: %s".formatted(link(random), link(random));
    String body =
        switch (random.nextInt(16)) {
          case 0 -> "scope: shared, " + hop;
          case 1 -> "scope: host, " + hop;
          case 2 -> "target_rtt: 3ms, " + hop;
          case 3, 4 -> "events: [{after: 9kB, every: 9kB, both: {drop: 1p}}], " + hop;
          case 5 -> "hops: [{name: x, both: {delay: 20ms}}, {name: y, both: {mtu: 1280}}]";
          default -> hop;
        };
    return "{name: %s, match: %s, %s}"
        .formatted(random.nextInt(8) == 0 ? name + 2 : name, match, body);
  }

  private static String link(SplittableRandom random) {
    String rate =
        pick(random, "rate: 20Mbit,", "rate: 80Mbit,", "rate: 33333333bit, overhead: 24,")
            + pick(
                random,
                "",
                "",
                " queue: 3p,",
                " queue: 3000B,",
                " queue: {limit: 9p, counts: delayed},")
            + rarely(random, " burst: 4000B,");
    return "{%s %s %s delay: %s}"
        .formatted(
            pick(random, "", rate, rate),
            pick(random, "", "loss: 5%,"),
            rarely(random, "jitter: 100us,", "mtu: 1280,", "duplicate: 5%,", "corrupt: 20%,"),
            pick(random, "0ms", "40us", "1ms", "5ms"));
  }

  private static String rarely(SplittableRandom random, String... choices) {
    return random.nextInt(6) == 0 ? pick(random, choices) : "";
  }

  @SafeVarargs
  private static <T> T pick(SplittableRandom random, T... choices) {
    return choices[random.nextInt(choices.length)];
  }
}
