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
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Tag;

/**
 * Lazy service against service at every instant, which the other tests hold to arithmetic: each
 * frame must meet the same fate at the same time, and only the order of the news may differ.
 */
@Tag("slow")
class LookaheadTest {
  private static final int STEPS = 1500;
  private static final int SEGMENTS = 1 << 15;

  @Property(tries = 100, seed = "1")
  void lookaheadChangesNoFateAndNoTime(@ForAll long seed) {
    SplittableRandom random = new SplittableRandom(seed);
    int flows = pick(random, 3, 8, 64);
    try (Rig exact = new Rig(flows, SEGMENTS, 1);
        Rig lazy = new Rig(flows, SEGMENTS, seed, Capacities.LIVE_LOOKAHEAD_NS)) {
      exact.keepsBytes = false;
      lazy.keepsBytes = false;
      long nowNs = random.nextLong(1L << 60);
      for (int step = 0; step < STEPS; step++) {
        long atNs = nowNs += gapNs(random);
        if (random.nextInt(4) == 0) {
          lazy.engine.advance(atNs - random.nextLong(20 * US), 1 + random.nextInt(40));
        }
        Consumer<Rig> input =
            step == 0 || random.nextInt(60) == 0 ? change(random, atNs) : batch(random, atNs);
        input.accept(exact);
        input.accept(lazy);
        assertThat(lazy.sent).as("frames that have left by now").hasSameSizeAs(exact.sent);
      }
      for (Rig rig : List.of(exact, lazy)) {
        rig.apply("profiles: []", nowNs).runTo(nowNs + 3600 * SECOND);
      }
      assertSameFates(lazy.drain(), exact.drain());
      assertThat(lazy.leftOpen()).as("links and lanes left open").isZero();
      assertThat(lazy.engine.nextWakeNs()).isEqualTo(Engine.NEVER);
    }
  }

  @Example
  void aBusyLinkIsLeftAloneForMostOfItsDelay() {
    String profile = Rig.profile("both: {delay: 1ms, rate: 8Mbit}");
    try (Rig exact = new Rig(8, 256, 1).apply(profile, 0);
        Rig lazy = new Rig(8, 256, 1, Capacities.LIVE_LOOKAHEAD_NS).apply(profile, 0)) {
      for (Rig rig : List.of(exact, lazy)) {
        rig.stream(udp(1000, 9).length(100), 8, 0, 0);
        rig.runTo(900 * US);
      }
      assertThat(exact.waitsNs).hasSize(8);
      assertThat(lazy.waitsNs).hasSize(1);
      assertSameFates(lazy.drain(), exact.drain());
    }
  }

  @Example
  void anApplyOverManyBusyLinksKeepsToTheBudget() {
    int flows = 1000;
    try (Rig rig = new Rig(flows, 4 * flows, 1).apply(Rig.profile("both: {rate: 1kbit}"), 0)) {
      for (int flow = 0; flow < flows; flow++) {
        rig.up(udp(1024 + flow, 9).length(125), 0);
      }
      rig.apply(Rig.profile("both: {rate: 2kbit}"), 500 * MS);
      int calls = 1;
      while (!rig.engine.advance(500 * MS, 10)) {
        calls++;
      }
      assertThat(calls).isGreaterThanOrEqualTo(flows / 10);
      assertThat(rig.drain().times()).hasSize(flows).containsOnly(750 * MS);
    }
  }

  @Example
  void aFrameWaitsItsTurnBehindAThawThatIsOverTheBudget() {
    try (Rig rig =
        Rig.with("both: {queue: 5000p}, events: [{at: 0s, for: 1s, both: {freeze: true}}]")) {
      rig.stream(udp(1000, 9), 2000, 0, 0);
      int[] late = {rig.allocate(udp(1000, 9).bytes())};
      for (int before = 0; rig.engine.accept(late, 0, 1, Side.CLIENT, 2 * SECOND, 50) == 0; ) {
        assertThat(rig.sent.size() - before).isLessThanOrEqualTo(50);
        before = rig.sent.size();
      }
      assertThat(rig.drain().numbers()).hasSize(2001).isSorted();
      assertThat(rig.summary().frames().clamped()).isZero();
    }
  }

  static void assertSameFates(Rig lazy, Rig exact) {
    assertThat(departures(lazy)).isEqualTo(departures(exact));
    assertThat(drops(lazy)).isEqualTo(drops(exact));
    assertThat(lazy.times()).isSorted();
    assertThat(lazy.summary())
        .usingRecursiveComparison()
        .ignoringFields("digest")
        .isEqualTo(exact.summary());
  }

  /** The frames of each flow and direction, in the order they left. */
  private static Map<List<Long>, List<List<Long>>> departures(Rig rig) {
    return rig.sent.stream()
        .collect(
            Collectors.groupingBy(
                sent -> List.of(sent.flow(), (long) sent.side()),
                Collectors.mapping(
                    sent -> List.of(sent.number(), sent.timeNs(), (long) sent.marks()),
                    Collectors.toList())));
  }

  private static Map<Rig.Lost, Long> drops(Rig rig) {
    return rig.lost.stream().collect(Collectors.groupingBy(lost -> lost, Collectors.counting()));
  }

  // Mostly multiples of a frame's time at the rates below, so that timers tie.
  private static long gapNs(SplittableRandom random) {
    return random.nextInt(300) == 0
        ? random.nextLong(150 * SECOND)
        : pick(random, 0L, 10 * US, 40 * US, 200 * US, random.nextLong(100 * US));
  }

  private static Consumer<Rig> batch(SplittableRandom random, long atNs) {
    int side = random.nextInt(2);
    boolean singly = random.nextInt(10) == 0;
    List<byte[]> frames =
        IntStream.range(0, pick(random, 1, 1, 2, 5, 40))
            .mapToObj(n -> frame(random, side))
            .toList();
    return rig -> {
      if (singly) {
        frames.forEach(frame -> rig.accept(frame, side, atNs));
      } else {
        int[] handles = frames.stream().mapToInt(rig::allocate).toArray();
        rig.accept(handles, side, atNs, 7);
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
          case 6, 7 ->
              "events: [{at: 0s, for: 700us, every: 3ms, both: %s}], %s"
                  .formatted(effect(random), hop);
          case 8 -> "scope: shared, " + hop;
          default -> hop;
        };
    return "{name: %s, match: %s, %s}"
        .formatted(random.nextInt(8) == 0 ? name + 2 : name, match, body);
  }

  private static String effect(SplittableRandom random) {
    return pick(
        random,
        "{delay: 0ms}",
        "{freeze: true}",
        "{rate: 5Mbit}",
        "{loss: 50%}",
        "{blackout: true}",
        "{delay: 2ms, reorder: 30%}");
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
                " queue: {limit: 20p, discipline: %s},"
                    .formatted(pick(random, "drophead", "red", "pie", "codel", "fq_codel")),
                " queue: {limit: 9p, counts: delayed},")
            + rarely(random, " burst: 4000B,");
    return "{%s %s %s delay: %s}"
        .formatted(
            pick(random, "", rate, rate),
            pick(random, "", "loss: 5%,"),
            rarely(
                random,
                "jitter: 100us,",
                "mtu: 1280,",
                "duplicate: 5%,",
                "corrupt: 20%,",
                "slot: 1ms,",
                "mtu: {size: 400, oversize: split, repair: 1},"),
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
