package dev.weir.internal.engine.link;

import static org.agrona.UnsafeApi.getInt;
import static org.agrona.UnsafeApi.putInt;

import dev.weir.internal.engine.model.CrossTraffic;
import dev.weir.internal.engine.model.FrameQueue;
import dev.weir.internal.engine.model.FrameTable;
import dev.weir.internal.engine.plan.Settings;
import dev.weir.internal.packet.Records;
import dev.weir.internal.profile.link.Cross;
import dev.weir.internal.profile.link.Limits;

/** Gives a link's {@link CrossTraffic} its share of the queue, and its turns among real frames. */
final class CrossQueue extends Records {
  private final LinkPool pool;
  private final FrameTable frames;

  /** Keeps, for each of so many frames, its place among the cross traffic. */
  CrossQueue(LinkPool pool, FrameTable frames, int frameCount) {
    super(frameCount, Integer.BYTES);
    this.pool = pool;
    this.frames = frames;
  }

  /** Queues the cross traffic that has come by now. Call it before the queue changes. */
  void catchUp(long link, Settings settings, Cross cross, long nowNs) {
    pool.models(link).cross.arrive(room(link, settings, cross), nowNs);
  }

  /**
   * Catches up on a link that has had no real frame to send.
   *
   * @return the bytes left of a frame in service
   */
  int resume(long link, Settings settings, Cross cross, long nowNs) {
    int cost = settings.overhead().cost(cross.frameBytes());
    long rate = settings.bitsPerSecond();
    double perNs = (rate == Settings.UNLIMITED ? Limits.BITS_PER_SECOND : rate) / 8e9 / cost;
    long room = room(link, settings, cross);
    CrossTraffic traffic = pool.models(link).cross;
    int left = (int) (cross.frameBytes() * traffic.runAlone(perNs, room, nowNs));
    if (left > 0 || traffic.waiting() == 0) {
      return left;
    }
    traffic.take();
    return cross.frameBytes();
  }

  /** Notes the place of a real frame that joins the queue. */
  void onJoined(long link, int frame) {
    putInt(at(frame, Integer.BYTES), pool.models(link).cross.place());
  }

  /** Takes a frame of cross traffic if it has the next turn, on a link where real ones wait. */
  boolean takeTurn(long link, Cross cross) {
    ModelState models = pool.models(link);
    boolean turn;
    if (Link.is(link, Link.FAIR)) {
      // It is one more flow in the round.
      turn = models.cross.waiting() > 0 && models.fair.takeRound();
    } else {
      turn =
          isFirst(link, models.cross)
              && (!Link.is(link, Link.DUAL)
                  || models.dual.takeClassicTurn(pool.scalable(link), cross.frameBytes()));
    }
    if (turn) {
      models.cross.take();
    }
    return turn;
  }

  private boolean isFirst(long link, CrossTraffic traffic) {
    if (FrameQueue.isEmpty(link)) {
      return traffic.waiting() > 0;
    }
    int head = FrameQueue.peek(link);
    return traffic.isAheadOf(getInt(at(head, Integer.BYTES)), frames.sinceNs(head));
  }

  // Under FQ-CoDel no real frame is in these queues, so it has the limit to itself.
  private long room(long link, Settings settings, Cross cross) {
    long scalable = pool.scalable(link);
    long bytes = settings.limitBytes() - FrameQueue.bytes(link) - FrameQueue.bytes(scalable);
    int count = settings.limitFrames() - FrameQueue.frames(link) - FrameQueue.frames(scalable);
    return Math.max(0, Math.min(count, bytes / cross.frameBytes()));
  }
}
