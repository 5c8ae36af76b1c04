package dev.weir.internal.engine.model;

import static dev.weir.internal.packet.FramePool.NONE;

import dev.weir.internal.engine.stats.Cause;
import dev.weir.internal.profile.link.Queue;
import dev.weir.internal.profile.link.QueueLimit;

/**
 * The coupled dual queue of RFC 9332, appendix A. Scalable (L4S) frames have a queue of their own,
 * which goes first and is marked at a shallow threshold. One controller on the longer wait gives
 * the classic queue its drops and the other its further marks. As in {@link Pie}, updates are made
 * up for before the queues change.
 */
public final class DualPi2 {
  private static final double COUPLING = 2;
  private static final double OVERLOAD = 1 / COUPLING;
  private static final double LONGEST_RTT_S = 0.1;
  private static final double BETA = 0.3 / LONGEST_RTT_S;
  private static final long RAMP_FROM_NS = 800_000;
  private static final double RAMP_NS = 400_000;

  // The classic queue is sure of one byte in this many, as in Linux.
  private static final int CLASSIC_WEIGHT = 10;

  // When both begin to wait, the scalable queue has its whole share first.
  private static final long FIRST_CREDIT = (1L - CLASSIC_WEIGHT) * QueueLimit.FULL_FRAME;

  private static final int MOST_UPDATES = 2048;
  private static final long NOT_STARTED = -1;

  private double base;
  private long delayNs;
  private long nextUpdateNs = NOT_STARTED;
  private double owedScalable;
  private double owedClassic;
  private long classicCredit = FIRST_CREDIT;

  /** Becomes a queue that has always been empty. */
  public void reset() {
    base = 0;
    delayNs = 0;
    nextUpdateNs = NOT_STARTED;
    owedScalable = 0;
    owedClassic = 0;
    classicCredit = FIRST_CREDIT;
  }

  /** Brings the controller up to date. Call it before either queue changes. */
  public void catchUp(long classic, long scalable, FrameTable frames, Queue queue, long nowNs) {
    long everyNs = queue.intervalNs();
    if (nextUpdateNs == NOT_STARTED) {
      nextUpdateNs = nowNs + everyNs;
    }
    nextUpdateNs += Math.max(0, (nowNs - nextUpdateNs) / everyNs - MOST_UPDATES) * everyNs;
    double alpha = 0.1 * everyNs / 1e9 / (LONGEST_RTT_S * LONGEST_RTT_S);
    for (; nextUpdateNs <= nowNs; nextUpdateNs += everyNs) {
      long currentNs =
          Math.max(
              FrameQueue.waitNs(classic, frames, nextUpdateNs),
              FrameQueue.waitNs(scalable, frames, nextUpdateNs));
      double step = alpha * (currentNs - queue.targetNs()) + BETA * (currentNs - delayNs);
      base = Math.max(0, Math.min(1, base + step / 1e9));
      delayNs = currentNs;
    }
  }

  /**
   * Whether a frame of cross traffic that heads the classic queue goes next; if so, it has gone.
   */
  public boolean takeClassicTurn(long scalable, int bytes) {
    boolean contended = !FrameQueue.isEmpty(scalable);
    if (contended && classicCredit <= 0) {
      return false;
    }
    onTurn(false, contended, bytes);
    return true;
  }

  /**
   * The next frame to send, after dropping those that the controller calls for.
   *
   * @param crossWaits whether the classic queue holds cross traffic, whose turn it is not
   */
  public int dequeue(
      long classic,
      long scalable,
      boolean crossWaits,
      FrameTable frames,
      Congestion congestion,
      long nowNs) {
    while (!FrameQueue.isEmpty(classic) || !FrameQueue.isEmpty(scalable)) {
      boolean contended =
          (crossWaits || !FrameQueue.isEmpty(classic)) && !FrameQueue.isEmpty(scalable);
      boolean isScalable = FrameQueue.isEmpty(classic) || (contended && classicCredit <= 0);
      int frame = FrameQueue.poll(isScalable ? scalable : classic, frames);
      boolean passes =
          isScalable
              ? passesScalable(frame, scalable, frames, congestion, nowNs)
              : !recursClassic()
                  || (base < OVERLOAD && congestion.mark(frame, Cause.DUALPI2, nowNs));
      if (passes) {
        onTurn(isScalable, contended, frames.length(frame));
        return frame;
      }
      congestion.drop(frame, Cause.DUALPI2, nowNs);
    }
    return NONE;
  }

  private void onTurn(boolean isScalable, boolean contended, int bytes) {
    long weight = isScalable ? 1 : 1 - CLASSIC_WEIGHT;
    classicCredit = contended ? classicCredit + weight * bytes : FIRST_CREDIT;
  }

  private boolean passesScalable(
      int frame, long queue, FrameTable frames, Congestion congestion, long nowNs) {
    if (base >= OVERLOAD && recursScalable(base * base)) {
      return false;
    }
    // A lone frame is no queue, however long it waited for the one before.
    long waitNs = FrameQueue.isEmpty(queue) ? 0 : nowNs - frames.sinceNs(frame);
    double chance = Math.max((waitNs - RAMP_FROM_NS) / RAMP_NS, COUPLING * base);
    if (chance >= 1 || recursScalable(chance)) {
      congestion.mark(frame, Cause.DUALPI2, nowNs);
    }
    return true;
  }

  // The RFC spaces its signals evenly, by adding up their chances.
  private boolean recursScalable(double chance) {
    owedScalable += chance;
    boolean due = owedScalable > 1;
    owedScalable -= due ? 1 : 0;
    return due;
  }

  private boolean recursClassic() {
    owedClassic += base * base;
    boolean due = owedClassic > 1;
    owedClassic -= due ? 1 : 0;
    return due;
  }
}
