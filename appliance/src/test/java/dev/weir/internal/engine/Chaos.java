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

import dev.weir.internal.linux.Libpcap;
import dev.weir.internal.packet.Side;
import dev.weir.internal.packet.bpf.Filter;
import dev.weir.internal.profile.Aim;
import dev.weir.internal.profile.Effect;
import dev.weir.internal.profile.Event;
import dev.weir.internal.profile.FlowAction;
import dev.weir.internal.profile.FlowPolicy;
import dev.weir.internal.profile.Hop;
import dev.weir.internal.profile.Numbers;
import dev.weir.internal.profile.Profile;
import dev.weir.internal.profile.Rule;
import dev.weir.internal.profile.Scenario;
import dev.weir.internal.profile.Scope;
import dev.weir.internal.profile.Shift;
import dev.weir.internal.profile.link.Chance;
import dev.weir.internal.profile.link.Cross;
import dev.weir.internal.profile.link.Distribution;
import dev.weir.internal.profile.link.Jitter;
import dev.weir.internal.profile.link.LinkKey;
import dev.weir.internal.profile.link.LinkSeries;
import dev.weir.internal.profile.link.LinkSettings;
import dev.weir.internal.profile.link.Loss;
import dev.weir.internal.profile.link.LossModel;
import dev.weir.internal.profile.link.Mtu;
import dev.weir.internal.profile.link.Outage;
import dev.weir.internal.profile.link.Overhead;
import dev.weir.internal.profile.link.Queue;
import dev.weir.internal.profile.link.QueueLimit;
import dev.weir.internal.profile.link.Rate;
import dev.weir.internal.profile.link.Reorder;
import dev.weir.internal.profile.link.Slot;
import dev.weir.internal.profile.link.Trace;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Draws profiles, traffic and changes from a seed, with every model in play. */
final class Chaos {
  /** The port of the flows that only the profile {@code own} ever matches. */
  static final int OWN_PORT = 7;

  private static final int[] PORTS = {OWN_PORT, 80, 443, 53};
  private static final Map<String, Filter> FILTERS = new ConcurrentHashMap<>();

  /** One input: a frame from a side, or a change. */
  record Input(long atNs, byte[] frame, int side, int port, @Nullable Change change) {}

  /** Whether any profile may reorder or multiply a flow's frames. */
  final boolean unruly;

  private final SplittableRandom random;
  private final Profile own;

  Chaos(long seed) {
    random = new SplittableRandom(seed);
    unruly = random.nextBoolean();
    own = profile("own", "port " + OWN_PORT, true).withDirection(Profile.Direction.PORT);
  }

  List<Input> inputs(int count) {
    List<Input> inputs = new ArrayList<>();
    long nowNs = random.nextLong(1L << 60);
    inputs.add(new Input(nowNs, new byte[0], 0, 0, apply()));
    while (inputs.size() < count) {
      nowNs += oneIn(400) ? pauseNs() : pick(0L, 0L, 100 * US, MS, random.nextLong(2 * MS));
      int port = PORTS[random.nextInt(PORTS.length)];
      int side = random.nextInt(2);
      inputs.add(
          oneIn(100)
              ? new Input(nowNs, new byte[0], 0, 0, change())
              : new Input(nowNs, frame(port, side), side, port, null));
    }
    inputs.add(new Input(nowNs, new byte[0], 0, 0, new Change.Apply(Scenario.EMPTY)));
    return inputs;
  }

  // Few are long enough for every flow to expire, since periodic events make those costly.
  private long pauseNs() {
    return random.nextLong(oneIn(8) ? 200 * SECOND : 2 * SECOND);
  }

  private byte[] frame(int port, int side) {
    int client = 1000 + random.nextInt(3);
    Packet packet =
        port == 53 || oneIn(4)
            ? udp(client, port)
            : tcp(client, port, oneIn(8) ? pick(SYN, SYN | ACK, FIN | ACK, RST) : ACK);
    packet
        .sequence(random.nextInt(2))
        .length(pick(60, 600, 1514, 1514, 5000))
        .from(0x0a000005 + client % 2)
        .ipv6(client == 1002);
    if (oneIn(2)) {
      packet.ecnCapable().mayFragment();
    }
    byte[] bytes = (side == Side.CLIENT ? packet : packet.back()).bytes();
    return port != OWN_PORT && oneIn(50)
        ? Arrays.copyOf(bytes, random.nextInt(bytes.length))
        : bytes;
  }

  private Change change() {
    return switch (random.nextInt(8)) {
      case 0 -> new Change.Bypass(oneIn(3));
      case 1, 2 -> fire();
      case 3 -> new Change.Cancel(1 + random.nextInt(3));
      default -> apply();
    };
  }

  private Change apply() {
    List<Profile> profiles = new ArrayList<>(List.of(own));
    for (String name : List.of("a", "b", "c")) {
      if (!oneIn(3)) {
        profiles.add(profile(name, pick("tcp", "udp", "port 80", "ip6", "ip"), false));
      }
    }
    return new Change.Apply(new Scenario(random.nextInt(3), profiles));
  }

  private Profile profile(String name, String filter, boolean flowScope) {
    List<Hop> hops = new ArrayList<>();
    for (String hop : pick(List.of("x"), List.of("x"), List.of("x", "y"), List.of("y", "z", "x"))) {
      List<Event> events = IntStream.range(0, random.nextInt(4)).mapToObj(this::event).toList();
      hops.add(
          new Hop(
              hop, flowScope ? Scope.FLOW : pick(Scope.values()), settings(), settings(), events));
    }
    return new Profile(
        name,
        filter(filter),
        pick(Profile.Direction.values()),
        pick(Profile.RandomKey.values()),
        pick(0L, 0L, 40 * MS),
        pick(0L, 0L, 30 * MS),
        false,
        false,
        policy(flowScope),
        hops);
  }

  private Event event(int index) {
    Event.Clock clock = pick(Event.Clock.values());
    long unit = clock == Event.Clock.VOLUME ? 1000 : 5 * MS;
    long length = unit * (1 + random.nextInt(8));
    long every = oneIn(2) ? 0 : length + unit * (1 + random.nextInt(20));
    return new Event(
        index + 1,
        clock,
        unit * random.nextInt(20),
        length,
        every,
        effect(),
        effect(),
        pick(0L, 0L, 9 * MS),
        clock == Event.Clock.VOLUME || !oneIn(4) ? FlowAction.NONE : action(clock));
  }

  private FlowAction action(Event.Clock clock) {
    return new FlowAction(
        unruly && oneIn(3),
        unruly && clock == Event.Clock.RUN && oneIn(2),
        pick(null, FlowAction.Rebind.PORT, FlowAction.Rebind.ADDRESS));
  }

  private FlowPolicy policy(boolean takesAll) {
    return new FlowPolicy(
        takesAll || !oneIn(4) ? 1 : 0.5,
        oneIn(6) ? 10 * MS : 0,
        IntStream.range(0, oneIn(2) ? 0 : random.nextInt(5)).mapToObj(index -> rule()).toList());
  }

  private Rule rule() {
    Rule.Frames frames =
        new Rule.Frames(
            oneIn(3) ? filter(pick("greater 1000", "tcp[13] & 2 != 0")) : null,
            oneIn(4) ? Numbers.of(1, 2) : Numbers.NONE,
            Numbers.of(1, 3, 4));
    Rule.Pick pick =
        pick(
            new Rule.Nth(Numbers.of(1, 4, 5)),
            new Rule.Every(7),
            new Rule.After(50_000),
            new Rule.ByChance(0.1));
    Rule.Action action =
        oneIn(3)
            ? new Rule.Action(true, 0, false, false, false, unruly && oneIn(3))
            : new Rule.Action(
                false,
                unruly ? pick(0L, MS, 30 * MS) : 0,
                unruly && oneIn(2),
                oneIn(3),
                true,
                false);
    return new Rule(pick(Rule.Way.values()), pick(0L, 0L, 2L), frames, pick, action);
  }

  private Change fire() {
    Effect effect = effect();
    Event event =
        new Event(
            1,
            Event.Clock.RUN,
            pick(0L, MS),
            1 + random.nextLong(50 * MS),
            0,
            effect,
            effect,
            0,
            oneIn(3) ? action(Event.Clock.RUN) : FlowAction.NONE);
    Aim aim = oneIn(2) ? Aim.ALL : new Aim(0, filter(pick("udp", "port 1001")));
    return new Change.Fire(null, null, event, aim, 1 + random.nextInt(3), List.of());
  }

  private Effect effect() {
    return switch (random.nextInt(6)) {
      case 0 -> Effect.FREEZE;
      case 1 -> Effect.BLACKOUT;
      case 2 -> Effect.drop(random.nextInt(3), random.nextInt(2) * 2000L);
      case 3 ->
          Effect.shift(
              new Shift(
                  pick(-9_000_000L, 3_000_000L),
                  pick(-MS, 4 * MS),
                  pick(0L, MS),
                  pick(0.0, 0.1),
                  0,
                  0,
                  0));
      default ->
          Effect.set(
              Arrays.stream(LinkKey.values()).filter(key -> oneIn(2)).collect(Collectors.toSet()),
              settings());
    };
  }

  private LinkSettings settings() {
    // A mark or a flipped bit moves a frame to DualPI2's other queue, where it overtakes.
    Queue.Discipline chosen = pick(Queue.Discipline.values());
    Queue.Discipline discipline =
        chosen == Queue.Discipline.DUALPI2 && !unruly ? Queue.Discipline.PIE : chosen;
    QueueLimit limit =
        pick(
            QueueLimit.DEFAULT,
            new QueueLimit.Packets(random.nextInt(30)),
            new QueueLimit.Bytes(4000),
            new QueueLimit.Bdp(2));
    Mtu.Oversize oversize =
        unruly ? pick(Mtu.Oversize.values()) : pick(Mtu.Oversize.DROP, Mtu.Oversize.SPLIT);
    LossModel loss =
        pick(
            new LossModel.Fixed(0.05),
            LossModel.GilbertElliott.ofMean(0.05, 3, 1, 0),
            new LossModel.FourState(0.02, 0.3, 0.1, 0.2, 0.01),
            LossModel.Capped.of(0.1, 0, 2),
            new LossModel.BitErrors(1e-5));
    Distribution shape = pick(Distribution.UNIFORM, Distribution.NORMAL, Distribution.PARETO);
    return LinkSettings.builder()
        .delayNs(pick(0L, MS, 20 * MS))
        .jitter(
            sometimes(new Jitter(3 * MS, shape, pick(0L, 5 * MS), 0, unruly && oneIn(2), oneIn(3))))
        .loss(sometimes(new Loss(loss, oneIn(2), oneIn(3), oneIn(3))))
        .rate(
            pick(
                null,
                new Rate.Fixed(600_000),
                new Rate.Fixed(12_112_000),
                new Trace("trace", new int[] {0, 2, 2, 7})))
        .overhead(pick(Overhead.NONE, new Overhead(24, 48, 5)))
        .burstBytes(pick(0L, 0L, 4000L))
        .queue(
            new Queue(
                limit, discipline, discipline.ordinal() > 1 && oneIn(2), Queue.Counts.WAITING))
        .duplicate(unruly ? pick(Chance.NEVER, new Chance(0.1, 0.3)) : Chance.NEVER)
        .corrupt(pick(Chance.NEVER, Chance.of(0.2)))
        .repairsChecksums(oneIn(2))
        .series(oneIn(5) ? series() : null)
        .cross(
            oneIn(5)
                ? pick(new Cross(400_000, 300, 0, 0), new Cross(20_000_000, 1514, 3 * MS, 9 * MS))
                : null)
        .reorder(unruly ? sometimes(new Reorder(Chance.of(0.2), 2)) : null)
        .slot(sometimes(new Slot(MS, pick(MS, 4 * MS), null, pick(0, 3), pick(0L, 3000L))))
        .outage(sometimes(new Outage(100 * MS, 5 * MS)))
        .mtu(sometimes(new Mtu(pick(200, 1280), oversize, 16, random.nextInt(3))))
        .build();
  }

  private LinkSeries series() {
    Map<LinkKey, double[]> columns = new HashMap<>();
    columns.put(LinkKey.DELAY, new double[] {5 * MS, pick(0L, 2 * MS), 9 * MS});
    columns.put(pick(LinkKey.RATE, LinkKey.DELAY), new double[] {9e6, pick(0.0, 1e6), 3e6});
    columns.put(LinkKey.LOSS, new double[] {0, 0.2, 0});
    return new LinkSeries(
        new LinkSeries.Source("series", List.of(), 0),
        List.of(),
        new long[] {0, 700_000, 4 * MS, 11 * MS},
        columns);
  }

  private static Filter filter(String text) {
    return FILTERS.computeIfAbsent(text, Libpcap.compiler()::compile);
  }

  private boolean oneIn(int count) {
    return random.nextInt(count) == 0;
  }

  private <T> @Nullable T sometimes(T value) {
    return oneIn(3) ? value : null;
  }

  @SafeVarargs
  private <T> T pick(T... choices) {
    return choices[random.nextInt(choices.length)];
  }
}
