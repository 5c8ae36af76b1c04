package dev.weir.internal.engine.link;

import static dev.weir.internal.packet.FramePool.NONE;

import dev.weir.internal.condition.Cause;
import dev.weir.internal.condition.Fifo;
import dev.weir.internal.condition.Tuning;
import dev.weir.internal.packet.FramePool;
import dev.weir.internal.timer.TimerWheel;

/**
 * Any number of links, on one wheel and one frame pool. Its owner opens links and lanes from the
 * {@link #pool}, offers frames and tells it the time. Everything that falls due happens at its own
 * deadline, in order of deadline and then of scheduling. Packet thread only.
 */
public final class Links {
  public static final long NEVER = TimerWheel.NEVER;

  private static final Cause[] CAUSES = Cause.values();

  final FrameTable frames;
  final DelayLines delays;
  final Tuning.Sum sum = new Tuning.Sum();

  private final TimerWheel wheel;
  private final LinkPool pool;
  private final Alarms alarms;
  private final int firstLinkNode;
  private final int firstAlarmNode;
  private final long[] busy;
  private final Fifo dropped = new Fifo();
  private long nowNs;
  private boolean watched;

  /** The owner's own timers, which take their turn on the same wheel. */
  @FunctionalInterface
  public interface Alarms {
    void onAlarm(int alarm, long nowNs);
  }

  /** Room for this many links, lanes and alarms, none of them provided yet, at time 0. */
  public Links(FramePool framePool, LinkPool.Needs most, int mostAlarms, Alarms alarms) {
    int mostLinks = most.sharedLinks() + most.privateLinks();
    this.alarms = alarms;
    firstLinkNode = framePool.layout().segments();
    firstAlarmNode = firstLinkNode + mostLinks;
    wheel = new TimerWheel(firstAlarmNode + mostAlarms);
    frames = new FrameTable(framePool, wheel, this);
    delays = new DelayLines(wheel, frames);
    pool = new LinkPool(this, most);
    busy = new long[(mostLinks + Long.SIZE - 1) / Long.SIZE];
  }

  /** Has sinks told of every step, not only of those that change a frame or its order. */
  public void watch() {
    watched = true;
  }

  /** Tells a frame's sink of a step that every frame takes, if anyone is watching. */
  void onRoutineStep(int frame, Lane lane, Step step, long value) {
    if (watched) {
      lane.sink().onStep(frame, lane, step, value, nowNs);
    }
  }

  public LinkPool pool() {
    return pool;
  }

  public FrameTable frames() {
    return frames;
  }

  /** The time that has been reached; inside a call to a sink or an alarm, that of its cause. */
  public long nowNs() {
    return nowNs;
  }

  /** A time before which nothing is due, or {@link #NEVER}. */
  public long nextWakeNs() {
    return wheel.earliestNs();
  }

  /** Gives a link an {@link FrameTable#admit admitted} frame, now. */
  public void offer(int frame, Lane lane) {
    frames.setLane(frame, lane);
    int mtu = lane.link().offer(frame, lane, nowNs);
    if (mtu != Link.TAKEN) {
      lane.sink().onOversize(frame, lane, mtu, nowNs);
    }
    reportDrops();
  }

  /**
   * Does what is due up to a time, at most {@code budget} things of it.
   *
   * @return whether all is done, and the time has been reached
   */
  public boolean advance(long untilNs, int budget) {
    for (int left = budget; left > 0; left--) {
      int node = wheel.poll(untilNs);
      if (node == NONE) {
        nowNs = Math.max(nowNs, untilNs);
        return true;
      }
      nowNs = wheel.deadlineNs(node);
      if (node < firstLinkNode) {
        onFrameDue(node);
      } else if (node < firstAlarmNode) {
        pool.link(node - firstLinkNode).onTimer(nowNs);
        reportDrops();
      } else {
        alarms.onAlarm(node - firstAlarmNode, nowNs);
      }
    }
    return false;
  }

  /** Brings new plans to every link that is sending or holding frames. Others find them later. */
  public void replan() {
    for (int word = 0; word < busy.length; word++) {
      for (long bits = busy[word]; bits != 0; bits &= bits - 1) {
        pool.link(word * Long.SIZE + Long.numberOfTrailingZeros(bits)).replan(nowNs);
      }
    }
  }

  /** Sets an alarm that is not set, for now or later. */
  public void setAlarm(int alarm, long atNs) {
    wheel.schedule(firstAlarmNode + alarm, atNs);
  }

  /** Cancels an alarm that is set. */
  public void cancelAlarm(int alarm) {
    wheel.cancel(firstAlarmNode + alarm);
  }

  private void onFrameDue(int frame) {
    delays.onFired(frame);
    Lane lane = laneOf(frame);
    Link link = lane.link();
    if (!link.hasExtras() || !Propagation.waitsForSlot(link, frame, lane, nowNs)) {
      link.held--;
      lane.sink().onDelivered(frame, lane, nowNs);
    }
  }

  Lane laneOf(int frame) {
    return pool.lane(frames.laneId(frame));
  }

  /** Drops a frame. Its sink hears once the link has finished, and may then close the lane. */
  void drop(int frame, Cause cause) {
    Link link = laneOf(frame).link();
    link.held--;
    link.group().dropped[cause.reason().ordinal()]++;
    frames.setSinceNs(frame, cause.ordinal());
    dropped.add(frame, frames);
  }

  private void reportDrops() {
    while (!dropped.isEmpty()) {
      int frame = dropped.poll(frames);
      Lane lane = laneOf(frame);
      lane.sink().onDropped(frame, lane, CAUSES[(int) frames.sinceNs(frame)], nowNs);
    }
  }

  /** Moves a link's timer; either time may be {@link #NEVER}. */
  void moveTimer(Link link, long fromNs, long toNs) {
    if (fromNs != NEVER) {
      wheel.cancel(firstLinkNode + link.id);
    }
    if (toNs != NEVER) {
      wheel.schedule(firstLinkNode + link.id, toNs);
    }
  }

  void toggleBusy(Link link) {
    busy[link.id >>> 6] ^= 1L << link.id;
  }
}
