package dev.weir.internal.engine.link;

import static dev.weir.internal.packet.FramePool.NONE;

import dev.weir.internal.condition.Cause;
import dev.weir.internal.condition.QueuedFrames;
import dev.weir.internal.packet.FramePool;
import dev.weir.internal.timer.TimerWheel;

/**
 * What is known of each held frame. A frame's handle is also its node on the wheel, and it waits in
 * one place at a time, so queues and delay lines borrow that node's deadline and chain.
 */
public final class FrameTable implements QueuedFrames {
  // The attachment, from its lowest bit: marks, delay line, framing, lane.
  private static final int MARK_BITS = 9;
  private static final int LINE_BITS = 7;
  private static final int FRAMING_SHIFT = MARK_BITS + LINE_BITS;
  private static final int LANE_SHIFT = FRAMING_SHIFT + 22;
  private static final long MARK_MASK = (1L << MARK_BITS) - 1;
  private static final long LINE_MASK = ((1L << LINE_BITS) - 1) << MARK_BITS;
  private static final long BELOW_LANE = (1L << LANE_SHIFT) - 1;

  private final FramePool pool;
  private final TimerWheel wheel;
  private final Links links;
  private final long[] numbers;

  /** What {@link #warm} read, kept only so that the reads are not optimised away. */
  long warmed;

  FrameTable(FramePool pool, TimerWheel wheel, Links links) {
    this.pool = pool;
    this.wheel = wheel;
    this.links = links;
    numbers = new long[pool.layout().segments()];
  }

  /**
   * Takes note of a frame, before it is first offered.
   *
   * @param framing its bytes that are not the packet: the link header and any padding
   */
  public void admit(int frame, long number, int framing, int marks) {
    numbers[frame] = number;
    wheel.attach(frame, (long) framing << FRAMING_SHIFT | marks);
  }

  public long number(int frame) {
    return numbers[frame];
  }

  /** The frame's {@link Marks}. */
  public int marks(int frame) {
    return (int) (wheel.attachment(frame) & MARK_MASK);
  }

  public int framing(int frame) {
    return (int) ((wheel.attachment(frame) & BELOW_LANE) >>> FRAMING_SHIFT);
  }

  /** The length that an MTU is measured on. */
  public int packetLength(int frame) {
    return pool.length(frame) - framing(frame);
  }

  void addMarks(int frame, int marks) {
    wheel.attach(frame, wheel.attachment(frame) | marks);
  }

  void clearMarks(int frame, int marks) {
    wheel.attach(frame, wheel.attachment(frame) & ~marks);
  }

  int laneId(int frame) {
    return (int) (wheel.attachment(frame) >>> LANE_SHIFT);
  }

  void setLane(int frame, Lane lane) {
    wheel.attach(frame, wheel.attachment(frame) & BELOW_LANE | (long) lane.id << LANE_SHIFT);
  }

  /** The delay line that a frame is in, or NONE. */
  int line(int frame) {
    return (int) ((wheel.attachment(frame) & LINE_MASK) >>> MARK_BITS) + NONE;
  }

  void setLine(int frame, int line) {
    wheel.attach(frame, wheel.attachment(frame) & ~LINE_MASK | (long) (line - NONE) << MARK_BITS);
  }

  void setSinceNs(int frame, long nowNs) {
    wheel.setDeadlineNs(frame, nowNs);
  }

  /** Reads what delivering these frames will, so that their cache misses overlap. */
  void warm(int[] coming) {
    long sum = 0;
    for (int frame : coming) {
      sum += wheel.deadlineNs(frame) + laneId(frame) + numbers[frame] + pool.length(frame);
    }
    for (int frame : coming) {
      // A frame that has left since it was named still has a lane, if no longer its own.
      Lane lane = links.laneOf(frame);
      sum += lane.link().held + lane.sink().warm();
    }
    warmed = sum;
  }

  void flipBit(int frame, int bit) {
    pool.flipBit(frame, bit);
  }

  @Override
  public int length(int frame) {
    return pool.length(frame);
  }

  @Override
  public long sinceNs(int frame) {
    return wheel.deadlineNs(frame);
  }

  @Override
  public int next(int frame) {
    return wheel.next(frame);
  }

  @Override
  public void setNext(int frame, int next) {
    wheel.setNext(frame, next);
  }

  @Override
  public void drop(int frame, Cause cause) {
    links.laneOf(frame).link().onLeftQueue(frame);
    links.drop(frame, cause);
  }

  @Override
  public boolean mark(int frame, Cause cause) {
    Lane lane = links.laneOf(frame);
    if (!lane.sink().markCongested(frame)) {
      return false;
    }
    addMarks(frame, Marks.CONGESTED);
    lane.sink().onStep(frame, lane, Step.MARKED, cause.ordinal(), links.nowNs());
    return true;
  }
}
