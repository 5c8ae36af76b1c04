package dev.weir.internal.engine.link;

import static dev.weir.internal.packet.FramePool.NONE;

import dev.weir.internal.engine.model.Codel;
import dev.weir.internal.engine.model.Draws;
import dev.weir.internal.engine.model.FqCodel;
import dev.weir.internal.engine.model.FrameQueue;
import dev.weir.internal.engine.model.FrameTable;
import dev.weir.internal.engine.plan.Settings;
import dev.weir.internal.engine.stats.Cause;
import dev.weir.internal.profile.link.Cross;
import dev.weir.internal.profile.link.Queue;
import org.jspecify.annotations.Nullable;

/** A link's queue: what gets in and what comes out next, under each discipline. */
final class Queueing {
  /** What {@link #dequeue} gives when a frame of cross traffic is next. */
  static final int CROSS = -2;

  private static final int MOST_PUSHED_OUT = 64;

  private final LinkPool pool;
  private final FrameTable frames;
  private final Reporter reporter;
  private final CrossQueue crossQueue;
  private final Codel codel;
  private final FqCodel fqCodel;

  Queueing(LinkPool pool, FrameTable frames, CrossQueue crossQueue, Reporter reporter) {
    this.crossQueue = crossQueue;
    this.pool = pool;
    this.frames = frames;
    this.reporter = reporter;
    codel = new Codel(frames, reporter);
    fqCodel = new FqCodel(pool.buckets(), frames, reporter);
  }

  /**
   * Queues a frame, and drops it or another if there is no room.
   *
   * @param waits false if the link is free, so that the frame needs no room
   */
  void enqueue(long link, Settings settings, int frame, boolean waits, long nowNs) {
    Cause refusal =
        settings.dropsTail()
            ? tailDrop(FrameQueue.frames(link), FrameQueue.bytes(link), settings, frame, waits)
            : refusal(link, settings, frame, waits, nowNs);
    if (refusal != null) {
      reporter.drop(link, frame, refusal);
      return;
    }
    frames.setSinceNs(frame, nowNs);
    settings.group().onJoinedQueue(frames.length(frame));
    if (settings.dropsTail()) {
      FrameQueue.add(link, frame, frames);
    } else {
      place(link, settings, frame, waits, nowNs);
    }
  }

  private void place(long link, Settings settings, int frame, boolean waits, long nowNs) {
    if (settings.cross() != null) {
      crossQueue.onJoined(link, frame);
    }
    if (Link.is(link, Link.FAIR)) {
      FqCodel.Scheduler fair = pool.models(link).fair;
      fqCodel.add(fair, frame);
      if (waits) {
        fqCodel.trim(
            fair, frames.lane(frame), settings.limitFrames(), settings.limitBytes(), nowNs);
      }
      return;
    }
    boolean scalable = Link.is(link, Link.DUAL) && reporter.sink().isScalable(frame);
    FrameQueue.add(scalable ? pool.scalable(link) : link, frame, frames);
    if (waits && settings.queue().discipline() == Queue.Discipline.DROPHEAD) {
      pushOut(link, settings, nowNs);
    }
  }

  /** Drops heads down to the limit, or as many as one step may; returns whether more must go. */
  boolean pushOut(long link, Settings settings, long nowNs) {
    Cross cross = settings.cross();
    for (int left = MOST_PUSHED_OUT; left > 0 && isOverfull(link, settings); left--) {
      if (cross == null || !crossQueue.takeTurn(link, cross)) {
        reporter.drop(FrameQueue.poll(link, frames), Cause.PUSHED_OUT, nowNs);
      }
    }
    Link.set(link, Link.OVERFULL, isOverfull(link, settings));
    return Link.is(link, Link.OVERFULL);
  }

  private boolean isOverfull(long link, Settings settings) {
    return settings.queue().discipline() == Queue.Discipline.DROPHEAD
        && !FrameQueue.isEmpty(link)
        && settings.exceedsLimit(waiting(link, settings), waitingBytes(link, settings));
  }

  /** On a link with no real frame to send: the bytes left of a frame of cross traffic, or 0. */
  int resumeCross(long link, Settings settings, long nowNs) {
    Cross cross = settings.cross();
    return cross == null ? 0 : crossQueue.resume(link, settings, cross, nowNs);
  }

  /** The next frame to send, {@link #CROSS} or NONE. */
  int dequeue(long link, Settings settings, long nowNs) {
    int frame =
        settings.dropsTail() ? FrameQueue.poll(link, frames) : manage(link, settings, nowNs);
    if (frame >= 0) {
      settings.group().onLeftQueue(frames.length(frame));
    }
    return frame;
  }

  /**
   * Moves the backlog to where it belongs, if the discipline has changed. Until that is done the
   * queue must not be used.
   *
   * @return how many moves it made; if {@code most}, there may be more to make
   */
  int rearrange(long link, Settings settings, int most) {
    boolean dual = settings.queue().discipline() == Queue.Discipline.DUALPI2;
    if (Link.is(link, Link.DUAL) && !dual) {
      FrameQueue.moveAll(pool.scalable(link), link, frames);
    }
    Link.set(link, Link.DUAL, dual);
    int moves = 0;
    if (settings.queue().discipline() == Queue.Discipline.FQ_CODEL) {
      Link.set(link, Link.FAIR | Link.EVER_FAIR, true);
      for (; moves < most && !FrameQueue.isEmpty(link); moves++) {
        fqCodel.add(pool.models(link).fair, FrameQueue.poll(link, frames));
      }
    } else if (Link.is(link, Link.FAIR)) {
      moves = fqCodel.drainTo(pool.models(link).fair, link, most);
      Link.set(link, Link.FAIR, moves == most);
    }
    return moves;
  }

  /** Forgets a lane that holds no frame. */
  void onClose(long link, int lane) {
    if (Link.is(link, Link.EVER_FAIR)) {
      fqCodel.reset(pool.models(link).fair, lane);
    }
  }

  private int manage(long link, Settings settings, long nowNs) {
    Queue queue = settings.queue();
    Cross cross = settings.cross();
    catchUp(link, settings, nowNs);
    if (cross != null && pool.hasQueue(link) && crossQueue.takeTurn(link, cross)) {
      return CROSS;
    } else if (Link.is(link, Link.FAIR)) {
      return fqCodel.dequeue(pool.models(link).fair, queue, nowNs);
    } else if (Link.is(link, Link.DUAL)) {
      boolean crossWaits = crossWaiting(link, settings) > 0;
      return pool.models(link)
          .dual
          .dequeue(link, pool.scalable(link), crossWaits, frames, reporter, nowNs);
    } else if (queue.discipline() == Queue.Discipline.CODEL) {
      return codel.dequeue(pool.codel(link), link, queue, nowNs);
    } else if (queue.discipline() == Queue.Discipline.RED) {
      pool.models(link).red.onDequeue(nowNs);
    }
    return FrameQueue.poll(link, frames);
  }

  /** Makes up for what goes on by the clock, before the queue changes. */
  private void catchUp(long link, Settings settings, long nowNs) {
    Queue queue = settings.queue();
    Cross cross = settings.cross();
    if (cross != null) {
      crossQueue.catchUp(link, settings, cross, nowNs);
    }
    if (queue.discipline() == Queue.Discipline.PIE) {
      pool.models(link).pie.catchUp(link, frames, queue, nowNs);
    } else if (Link.is(link, Link.DUAL)) {
      pool.models(link).dual.catchUp(link, pool.scalable(link), frames, queue, nowNs);
    }
  }

  private @Nullable Cause tailDrop(
      int count, long bytes, Settings settings, int frame, boolean waits) {
    return waits && settings.exceedsLimit(count + 1, bytes + frames.length(frame))
        ? Cause.QUEUE_FULL
        : null;
  }

  private @Nullable Cause refusal(
      long link, Settings settings, int frame, boolean waits, long nowNs) {
    catchUp(link, settings, nowNs);
    Queue.Discipline discipline = settings.queue().discipline();
    if (Link.is(link, Link.FAIR) || discipline == Queue.Discipline.DROPHEAD) {
      return null;
    }
    int count = waiting(link, settings);
    long bytes = waitingBytes(link, settings);
    if (settings.queue().counts() != Queue.Counts.WAITING) {
      return isOverCount(link, settings, count, bytes) ? Cause.QUEUE_FULL : null;
    }
    Cause early =
        discipline == Queue.Discipline.RED || discipline == Queue.Discipline.PIE
            ? earlyDrop(link, settings, count, bytes, nowNs)
            : null;
    Cause full = tailDrop(count, bytes, settings, frame, waits);
    return full != null || early == null ? full : signal(link, settings, frame, early, nowNs);
  }

  /** What RED or PIE makes of a frame that arrives now. */
  private @Nullable Cause earlyDrop(
      long link, Settings settings, int count, long bytes, long nowNs) {
    ModelState models = pool.models(link);
    long draw = Draws.draw(Link.key(link, settings), Draws.QUEUE, models.arrivals++, 0);
    if (settings.queue().discipline() == Queue.Discipline.PIE) {
      return models.pie.congested(bytes, settings.queue(), draw) ? Cause.PIE : null;
    }
    long rate = settings.bitsPerSecond();
    return models.red.congested(
            count, bytes, settings.limitFrames(), settings.limitBytes(), rate, draw, nowNs)
        ? Cause.RED
        : null;
  }

  private @Nullable Cause signal(long link, Settings settings, int frame, Cause cause, long nowNs) {
    boolean mayMark = cause == Cause.RED || pool.models(link).pie.mayMark();
    return mayMark && settings.queue().ecn() && reporter.mark(frame, cause, nowNs) ? null : cause;
  }

  private boolean isOverCount(long link, Settings settings, int count, long bytes) {
    if (settings.queue().counts() == Queue.Counts.DELAYED) {
      return Link.held(link) + crossWaiting(link, settings) > settings.limitFrames();
    }
    int inService = Link.inService(link);
    return inService == NONE
        ? settings.exceedsLimit(count, bytes)
        : settings.exceedsLimit(count + 1, bytes + frames.length(inService));
  }

  /** All the frames that count against the limit. */
  private int waiting(long link, Settings settings) {
    int scalable = Link.is(link, Link.DUAL) ? FrameQueue.frames(pool.scalable(link)) : 0;
    return FrameQueue.frames(link) + scalable + crossWaiting(link, settings);
  }

  private long waitingBytes(long link, Settings settings) {
    Cross cross = settings.cross();
    return FrameQueue.bytes(link)
        + (Link.is(link, Link.DUAL) ? FrameQueue.bytes(pool.scalable(link)) : 0)
        + (cross == null ? 0 : (long) cross.frameBytes() * crossWaiting(link, settings));
  }

  private int crossWaiting(long link, Settings settings) {
    return settings.cross() == null ? 0 : pool.models(link).cross.waiting();
  }
}
