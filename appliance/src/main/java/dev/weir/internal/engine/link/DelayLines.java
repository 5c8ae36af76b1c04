package dev.weir.internal.engine.link;

import static dev.weir.internal.packet.FramePool.NONE;

import dev.weir.internal.timer.TimerWheel;
import java.util.Arrays;

/**
 * Holds frames until they are due. Frames with the same delay fall due in the order they came, so
 * they wait in one line, whatever their link, with only its head on the wheel. A frame that would
 * overtake in its line gets a node of its own. Both are stamped alike, so the choice never shows.
 */
final class DelayLines {
  private static final int LINE_BITS = 6;
  private static final long EMPTY = -1;

  private final TimerWheel wheel;
  private final FrameTable frames;
  private final long[] lastDueNs = new long[1 << LINE_BITS];
  private final int[] firstWaiting = new int[1 << LINE_BITS];
  private final int[] lastWaiting = new int[1 << LINE_BITS];

  DelayLines(TimerWheel wheel, FrameTable frames) {
    this.wheel = wheel;
    this.frames = frames;
    Arrays.fill(lastDueNs, EMPTY);
    Arrays.fill(firstWaiting, NONE);
  }

  /** Holds a frame; {@code usualDelayNs} picks the line in which it is likely to be in turn. */
  void hold(int frame, long usualDelayNs, long dueNs) {
    int line = (int) (usualDelayNs * 0x9e3779b97f4a7c15L >>> (Long.SIZE - LINE_BITS));
    long aheadNs = lastDueNs[line];
    wheel.stamp(frame, dueNs);
    if (dueNs < aheadNs) {
      frames.setLine(frame, NONE);
      wheel.insert(frame);
      return;
    }
    frames.setLine(frame, line);
    lastDueNs[line] = dueNs;
    if (aheadNs == EMPTY) {
      wheel.insert(frame);
      return;
    }
    if (firstWaiting[line] == NONE) {
      firstWaiting[line] = frame;
    } else {
      wheel.setNext(lastWaiting[line], frame);
    }
    lastWaiting[line] = frame;
  }

  /** Lets the next frame of its line take the place of one that has fired. */
  void onFired(int frame) {
    int line = frames.line(frame);
    if (line == NONE) {
      return;
    }
    int next = firstWaiting[line];
    if (next == NONE) {
      lastDueNs[line] = EMPTY;
    } else {
      firstWaiting[line] = next == lastWaiting[line] ? NONE : wheel.next(next);
      wheel.insert(next);
    }
  }
}
