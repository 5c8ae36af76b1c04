package dev.weir.internal.condition;

import static dev.weir.internal.packet.FramePool.NONE;

/** Frames in order, chained through their own records so that it needs no storage. */
public final class Fifo {
  private int head = NONE;
  private int tail;
  private int frames;
  private long bytes;

  /** Adds a frame at the tail. */
  public void add(int frame, QueuedFrames store) {
    if (head == NONE) {
      head = frame;
    } else {
      store.setNext(tail, frame);
    }
    tail = frame;
    frames++;
    bytes += store.length(frame);
  }

  /** Takes the frame at the head, if there is one. */
  public int poll(QueuedFrames store) {
    int frame = head;
    if (frame != NONE) {
      head = frame == tail ? NONE : store.next(frame);
      frames--;
      bytes -= store.length(frame);
    }
    return frame;
  }

  /** The frame at the head, if there is one. */
  public int peek() {
    return head;
  }

  public boolean isEmpty() {
    return head == NONE;
  }

  public int frames() {
    return frames;
  }

  public long bytes() {
    return bytes;
  }
}
