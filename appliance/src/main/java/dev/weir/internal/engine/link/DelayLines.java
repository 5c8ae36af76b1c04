package dev.weir.internal.engine.link;

import static dev.weir.internal.packet.FramePool.NONE;

import dev.weir.internal.timer.TimerWheel;
import java.util.Arrays;

/**
 * Holds frames until they are due. Frames with the same delay fall due in the order they came, so
 * they wait in one line, whatever their link, with only its head on the wheel. A frame that would
 * overtake in its line gets a node of its own. Both are stamped alike, so the choice never shows.
 *
 * <p>By the time a frame is due, all that is known of it has left the cache. So each frame in a
 * line also names the one {@link #AHEAD} places behind it, and those are read in batches before
 * their turn.
 */
final class DelayLines {
  private static final int LINE_BITS = 6;
  private static final int AHEAD = 32;
  private static final int WARMED_TOGETHER = 16;

  private final TimerWheel wheel;
  private final FrameTable frames;
  private final Line[] lines = new Line[1 << LINE_BITS];
  private final int[] coming = new int[WARMED_TOGETHER];
  private int comingCount;

  private static final class Line {
    private final int[] latest = new int[AHEAD];
    private long added;
    private long lastDueNs;

    /** Its frames, the head on the wheel included. */
    private int size;

    private int firstWaiting;
  }

  DelayLines(TimerWheel wheel, FrameTable frames) {
    this.wheel = wheel;
    this.frames = frames;
    Arrays.setAll(lines, index -> new Line());
  }

  /** Holds a frame; {@code usualDelayNs} picks the line in which it is likely to be in turn. */
  void hold(int frame, long usualDelayNs, long dueNs) {
    int index = (int) (usualDelayNs * 0x9e3779b97f4a7c15L >>> (Long.SIZE - LINE_BITS));
    Line line = lines[index];
    wheel.stamp(frame, dueNs);
    if (dueNs < line.lastDueNs) {
      frames.setLine(frame, NONE);
      wheel.insert(frame);
      return;
    }
    frames.setLine(frame, index);
    int place = (int) line.added++ & (AHEAD - 1);
    if (line.size == 0) {
      wheel.insertExpress(frame);
    } else {
      wheel.setNeighbours(frame, NONE, NONE);
      if (line.size == 1) {
        line.firstWaiting = frame;
      } else {
        wheel.setNext(line.latest[(place - 1) & (AHEAD - 1)], frame);
      }
      if (line.size > AHEAD) {
        int earlier = line.latest[place];
        wheel.setNeighbours(earlier, frame, wheel.next(earlier));
      }
    }
    line.latest[place] = frame;
    line.lastDueNs = dueNs;
    line.size++;
  }

  /** Lets the next frame of its line take the place of one that has fired. */
  void onFired(int frame) {
    int index = frames.line(frame);
    if (index == NONE || --lines[index].size == 0) {
      return;
    }
    Line line = lines[index];
    int next = line.firstWaiting;
    int later = wheel.previous(next);
    line.firstWaiting = wheel.next(next);
    wheel.insertExpress(next);
    if (later != NONE) {
      coming[comingCount++] = later;
      if (comingCount == WARMED_TOGETHER) {
        comingCount = 0;
        frames.warm(coming);
      }
    }
  }
}
