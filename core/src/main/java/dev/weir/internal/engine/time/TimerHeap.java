package dev.weir.internal.engine.time;

import static org.agrona.UnsafeApi.getInt;
import static org.agrona.UnsafeApi.getLong;
import static org.agrona.UnsafeApi.putInt;
import static org.agrona.UnsafeApi.putLong;

import dev.weir.internal.packet.Records;

/**
 * Numbered timers that can be moved and cancelled. They fire in order of time, and those of one
 * time in the order they were set. One thread only.
 */
public final class TimerHeap extends Records {
  private static final int CHILDREN = 4;

  private static final int TIME_NS = 0;
  private static final int TICKET = 8;
  private static final int TIMER = 16;
  private static final int ENTRY_BYTES = 24;

  private final Records places;
  private int size;
  private long tickets;
  private long nextNs = Calendar.NEVER;

  /** A heap for the timers below this number. */
  public TimerHeap(int timers) {
    super(timers, ENTRY_BYTES);
    places = new Records(timers, Integer.BYTES);
  }

  /** When the first timer fires, or {@link Calendar#NEVER}. */
  public long nextNs() {
    return nextNs;
  }

  /** Stands for this moment among the settings of timers, for {@link #firstWasSetAfter}. */
  public int ticket() {
    return (int) tickets;
  }

  /** Whether the first timer was set after a {@link #ticket} was taken. */
  public boolean firstWasSetAfter(int ticket) {
    return (int) getLong(entry(0) + TICKET) - ticket > 0;
  }

  /** Sets a timer that is not set. */
  public void set(int timer, long timeNs) {
    set(timer, timeNs, ++tickets);
  }

  /** The same, for a heap whose owner ranks the timers of one time itself: the lowest first. */
  public void set(int timer, long timeNs, long rank) {
    settle(size++, timeNs, rank, timer);
  }

  /** Cancels a timer that is set. */
  public void cancel(int timer) {
    remove(getInt(places.at(timer, Integer.BYTES)));
  }

  /** Takes the first timer; there must be one. */
  public int take() {
    int timer = getInt(entry(0) + TIMER);
    remove(0);
    return timer;
  }

  private void remove(int place) {
    long last = entry(--size);
    if (place < size) {
      settle(sink(place), getLong(last + TIME_NS), getLong(last + TICKET), getInt(last + TIMER));
    } else if (size == 0) {
      nextNs = Calendar.NEVER;
    }
  }

  /** Moves a hole down to a leaf, where its filler most likely belongs. */
  private int sink(int from) {
    int hole = from;
    for (int child = hole * CHILDREN + 1; child < size; child = hole * CHILDREN + 1) {
      int first = child;
      for (int other = child + 1; other < Math.min(child + CHILDREN, size); other++) {
        long at = entry(other);
        first = isBefore(getLong(at + TIME_NS), getLong(at + TICKET), first) ? other : first;
      }
      move(first, hole);
      hole = first;
    }
    return hole;
  }

  /** Fills a hole, or the one above it that the timer belongs in. */
  private void settle(int from, long timeNs, long ticket, int timer) {
    int hole = from;
    while (hole > 0 && isBefore(timeNs, ticket, (hole - 1) / CHILDREN)) {
      move((hole - 1) / CHILDREN, hole);
      hole = (hole - 1) / CHILDREN;
    }
    put(hole, timeNs, ticket, timer);
    nextNs = getLong(entry(0) + TIME_NS);
  }

  private boolean isBefore(long timeNs, long ticket, int place) {
    long otherNs = getLong(entry(place) + TIME_NS);
    return timeNs < otherNs || (timeNs == otherNs && ticket < getLong(entry(place) + TICKET));
  }

  private void move(int from, int to) {
    long at = entry(from);
    put(to, getLong(at + TIME_NS), getLong(at + TICKET), getInt(at + TIMER));
  }

  private void put(int place, long timeNs, long ticket, int timer) {
    putLong(entry(place) + TIME_NS, timeNs);
    putLong(entry(place) + TICKET, ticket);
    putInt(entry(place) + TIMER, timer);
    putInt(places.at(timer, Integer.BYTES), place);
  }

  private long entry(int place) {
    return at(place, ENTRY_BYTES);
  }
}
