package dev.weir.internal.engine;

import static dev.weir.internal.engine.Rig.SECOND;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.internal.engine.flow.FlowRows;
import dev.weir.internal.engine.flow.Observer;
import dev.weir.internal.engine.stats.Summary;
import dev.weir.internal.packet.FramePool;
import dev.weir.internal.packet.PoolLayout;
import dev.weir.internal.profile.Effect;
import dev.weir.internal.profile.Event;
import java.lang.management.ManagementFactory;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import net.jqwik.api.Assume;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Tag;
import org.agrona.concurrent.UnsafeBuffer;
import org.jspecify.annotations.Nullable;

/**
 * The engine's invariants under random profiles, traffic, changes and poll cadences. jqwik prints
 * the seed of a failure.
 */
@Tag("slow")
class InvariantsTest {
  private static final int INPUTS = 1500;

  /**
   * Feeds a rig, polling between inputs at random with random budgets, and checks it at each poll.
   */
  private static Rig run(Rig rig, List<Chaos.Input> inputs, @Nullable SplittableRandom cadence) {
    rig.batches = cadence != null;
    for (Chaos.Input input : inputs) {
      for (int polls = cadence == null ? 0 : cadence.nextInt(4); polls > 0; polls--) {
        long beforeNs = rig.engine.nowNs();
        long untilNs = beforeNs + cadence.nextLong(input.atNs() - beforeNs + 1);
        rig.engine.advance(untilNs, 1 + cadence.nextInt(5));
        assertThat(rig.engine.nowNs())
            .as("time never goes back, and nothing is early")
            .isBetween(beforeNs, untilNs);
        assertBalanced(rig);
      }
      if (input.change() == null) {
        rig.accept(input.frame(), input.side(), input.atNs());
      } else {
        rig.change(input.change(), input.atNs());
      }
    }
    return rig.drain();
  }

  private static void assertBalanced(Rig rig) {
    Summary summary = rig.summary();
    assertThat(summary.frames().balances()).as("the counters balance").isTrue();
    assertThat(summary.frames().sent()).isEqualTo(rig.sent.size());
    assertThat(summary.valid())
        .isEqualTo(summary.frames().dropped().fault() + summary.faults().flowEvicted() == 0);
    for (Summary.ProfileSummary profile : summary.profiles()) {
      for (Summary.Direction way : List.of(profile.up(), profile.down())) {
        assertThat(way.received() + way.duplicated() + way.generated())
            .isEqualTo(way.sent() + way.held() + way.absorbed() + way.dropped().total());
      }
    }
  }

  private static Rig roomy() {
    return new Rig(256, 65_536, 1);
  }

  @Property(tries = 60, seed = "1")
  void cadenceBudgetsAndSaltChangeNoVerdictEvenWhenEverythingOverflows(@ForAll long seed) {
    List<Chaos.Input> inputs = new Chaos(seed).inputs(INPUTS);
    int flows = seed % 2 == 0 ? 12 : 256;
    int segments = seed % 3 == 0 ? 60 : 8192;
    long lookaheadNs = seed % 5 < 2 ? 0 : Capacities.LIVE_LOOKAHEAD_NS;
    try (Rig steady = run(new Rig(flows, segments, 1, lookaheadNs), inputs, null);
        Rig polled =
            run(new Rig(flows, segments, seed, lookaheadNs), inputs, new SplittableRandom(seed))) {
      assertThat(polled.summary()).isEqualTo(steady.summary());
      assertThat(polled.lost).isEqualTo(steady.lost);
      assertThat(polled.times()).isEqualTo(steady.times()).isSorted();
      polled.runTo(polled.engine.nowNs() + 200 * SECOND);
      assertThat(polled.summary().flows().active()).isZero();
      assertThat(polled.leftOpen()).as("links and lanes left open").isZero();
      assertThat(polled.engine.nextWakeNs()).isEqualTo(Engine.NEVER);
    }
  }

  @Property(tries = 60, seed = "7")
  void lookaheadChangesNoFateUnderAnyModel(@ForAll long seed) {
    List<Chaos.Input> inputs = new Chaos(seed).inputs(INPUTS);
    try (Rig exact = run(roomy(), inputs, null);
        Rig lazy = run(new Rig(256, 65_536, 2, Capacities.LIVE_LOOKAHEAD_NS), inputs, null)) {
      for (Rig rig : List.of(exact, lazy)) {
        rig.runTo(inputs.get(inputs.size() - 1).atNs() + 3600 * SECOND);
      }
      LookaheadTest.assertSameFates(lazy, exact);
    }
  }

  @Property(tries = 20, seed = "6")
  void batchBoundariesChangeNoVerdict(@ForAll long seed) {
    List<Chaos.Input> inputs = new Chaos(seed).inputs(INPUTS);
    List<Chaos.Input> frames = inputs.stream().filter(input -> input.change() == null).toList();
    SplittableRandom sizes = new SplittableRandom(seed);
    Chaos.Input start = inputs.get(0);
    try (Rig single = new Rig(12, 8192, 1).change(start.change(), start.atNs());
        Rig batched = new Rig(12, 8192, 2).change(start.change(), start.atNs())) {
      for (int from = 0, size; from < frames.size(); from += size) {
        size = Math.min(1 + sizes.nextInt(80), frames.size() - from);
        Chaos.Input first = frames.get(from);
        List<byte[]> batch =
            frames.subList(from, from + size).stream().map(Chaos.Input::frame).toList();
        batch.forEach(frame -> single.accept(frame, first.side(), first.atNs()));
        batched.accept(
            batch.stream().mapToInt(batched::allocate).toArray(), first.side(), first.atNs(), 3);
      }
      assertThat(batched.summary()).isEqualTo(single.summary());
    }
  }

  @Property(tries = 60, seed = "2")
  void aFlowKeepsItsOrderUnlessAskedOtherwise(@ForAll long seed) {
    Chaos chaos = new Chaos(seed);
    Assume.that(!chaos.unruly);
    try (Rig rig = run(roomy(), chaos.inputs(INPUTS), null)) {
      rig.sent.stream()
          .filter(frame -> frame.flow() != 0)
          .collect(
              Collectors.groupingBy(
                  frame -> frame.flow() * 2 + frame.side(),
                  Collectors.mapping(Rig.Sent::number, Collectors.toList())))
          .values()
          .forEach(numbers -> assertThat(numbers).isSorted().doesNotHaveDuplicates());
    }
  }

  @Property(tries = 40, seed = "3")
  void otherProfilesTrafficLeavesAFlowsFateUnchanged(@ForAll long seed) {
    List<Chaos.Input> all = new Chaos(seed).inputs(INPUTS);
    List<Chaos.Input> alone =
        all.stream()
            .filter(input -> input.change() != null || input.port() == Chaos.OWN_PORT)
            .toList();
    assertThat(ownFates(alone)).isNotEmpty().isEqualTo(ownFates(all));
  }

  private static List<String> ownFates(List<Chaos.Input> inputs) {
    List<Chaos.Input> frames = inputs.stream().filter(input -> input.change() == null).toList();
    // What an event generates has no number.
    Predicate<Long> own =
        number -> number > 0 && frames.get((int) (number - 1)).port() == Chaos.OWN_PORT;
    try (Rig rig = run(roomy(), inputs, null)) {
      return Stream.concat(
              rig.sent.stream()
                  .filter(frame -> own.test(frame.number()))
                  .map(frame -> frame.timeNs() + " " + Arrays.hashCode(frame.bytes())),
              rig.lost.stream()
                  .filter(frame -> own.test(frame.number()))
                  .map(frame -> frame.timeNs() + " " + frame.cause()))
          .sorted()
          .toList();
    }
  }

  @Property(tries = 30, seed = "4")
  void whatAJournalKeepsReplaysToTheSameDigestAndRefusedChangesLeaveNoTrace(@ForAll long seed) {
    List<Chaos.Input> inputs = new Chaos(seed).inputs(INPUTS);
    List<Chaos.Input> heads = inputs.stream().map(InvariantsTest::head).toList();
    Change refused = new Change.Fire("absent", null, Event.timed(0, 0, 0, Effect.BLACKOUT));
    try (Rig live = roomy();
        Rig replay = run(roomy(), heads, null)) {
      assertThatThrownBy(() -> live.change(refused, 0))
          .isInstanceOf(IllegalArgumentException.class);
      assertThat(run(live, inputs, null).engine.digest()).isEqualTo(replay.engine.digest());
    }
  }

  private static Chaos.Input head(Chaos.Input input) {
    byte[] head =
        Arrays.copyOf(Arrays.copyOf(input.frame(), FramePool.HEAD_BYTES), input.frame().length);
    return new Chaos.Input(input.atNs(), head, input.side(), input.port(), input.change());
  }

  @Property(tries = 8, seed = "5")
  void thePacketThreadAllocatesNothingThroughChurnAndReloads(@ForAll long seed) {
    List<Chaos.Input> inputs = new Chaos(seed).inputs(4 * INPUTS);
    // The JVM allocates once as it loads a class, and once more as it first compiles one.
    assertThat(
            LongStream.generate(() -> allocatedBy(inputs)).limit(4).anyMatch(bytes -> bytes == 0))
        .isTrue();
  }

  private static long allocatedBy(List<Chaos.Input> inputs) {
    com.sun.management.ThreadMXBean threads =
        (com.sun.management.ThreadMXBean) ManagementFactory.getThreadMXBean();
    try (FramePool pool = FramePool.offHeap(PoolLayout.ofMemory(2 << 20))) {
      Engine engine =
          new Engine(
              pool,
              new Capacities(16, 900, Capacities.LIVE_LOOKAHEAD_NS),
              (frame, side, dueNs) -> pool.free(frame),
              Observer.NONE,
              1);
      Snapshot snapshot = new Snapshot();
      FlowRows rows = new FlowRows(16, true);
      long allocated = 0;
      for (Chaos.Input input : inputs) {
        Command command = input.change() == null ? null : engine.prepare(input.change());
        UnsafeBuffer bytes = new UnsafeBuffer(input.frame());
        long before = threads.getCurrentThreadAllocatedBytes();
        if (command == null) {
          int frame = pool.allocate(bytes.capacity());
          pool.write(frame, 0, bytes, 0, bytes.capacity());
          engine.accept(frame, input.side(), input.atNs());
        } else {
          engine.apply(command, input.atNs());
          engine.snapshot(snapshot);
          rows.clear();
          engine.copyFlows(rows, 0, 16);
        }
        allocated += threads.getCurrentThreadAllocatedBytes() - before;
      }
      return allocated;
    }
  }
}
