package dev.weir.internal.timer;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.SplittableRandom;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

class TimerWheelTest {
  private static final int NODES = 200;

  private record Timer(int node, long deadlineNs, long ticket) {}

  @Property(tries = 150, seed = "1")
  void firesExactlyAsAPriorityQueueDoes(@ForAll long seed) {
    SplittableRandom random = new SplittableRandom(seed);
    TimerWheel wheel = new TimerWheel(NODES);
    PriorityQueue<Timer> model =
        new PriorityQueue<>(
            Comparator.comparingLong(Timer::deadlineNs).thenComparingLong(Timer::ticket));
    Timer[] set = new Timer[NODES];
    int reach = 2 + random.nextInt(50);
    long nowNs = random.nextLong(1L << 61);
    for (long ticket = 0; ticket < 2000; ticket++) {
      int node = random.nextInt(NODES);
      if (set[node] == null) {
        set[node] = new Timer(node, nowNs + random.nextLong(1L << random.nextInt(reach)), ticket);
        wheel.schedule(node, set[node].deadlineNs());
        model.add(set[node]);
      } else if (random.nextInt(2) == 0) {
        wheel.cancel(node);
        model.remove(set[node]);
        set[node] = null;
      } else {
        nowNs += random.nextLong(1L << random.nextInt(reach)) / 8;
        while (!model.isEmpty() && model.peek().deadlineNs() <= nowNs) {
          assertThat(wheel.earliestNs()).isLessThanOrEqualTo(model.peek().deadlineNs());
          int expected = model.poll().node();
          assertThat(wheel.poll(nowNs)).isEqualTo(expected);
          set[expected] = null;
          if (random.nextBoolean()) {
            wheel.lookAhead();
          }
        }
        assertThat(wheel.poll(nowNs)).isEqualTo(TimerWheel.NONE);
        assertThat(wheel.earliestNs()).isGreaterThan(nowNs);
      }
    }
  }

  @Example
  void aNodeInsertedLateKeepsThePlaceItWasStampedFor() {
    TimerWheel wheel = new TimerWheel(4);
    wheel.stamp(0, 1_000_000);
    wheel.schedule(1, 1_000_000);
    wheel.stamp(2, 1_000_000);
    wheel.schedule(3, 1_000_000);
    wheel.insert(2);
    wheel.insert(0);

    List<Integer> fired = new ArrayList<>();
    for (int node = wheel.poll(1_000_000); node != TimerWheel.NONE; node = wheel.poll(1_000_000)) {
      fired.add(node);
    }
    assertThat(fired).containsExactly(0, 1, 2, 3);
    assertThat(wheel.earliestNs()).isEqualTo(TimerWheel.NEVER);
  }

  @Example
  void aTimerInThePastIsABrokenInvariant() {
    TimerWheel wheel = new TimerWheel(2);
    wheel.schedule(0, 100);
    wheel.poll(100);
    assertThatThrownBy(() -> wheel.schedule(1, 99)).isInstanceOf(IllegalStateException.class);
  }
}
