package dev.weir.internal.timer;

import java.util.Arrays;

/**
 * A hierarchical wheel over a fixed set of numbered nodes. They fire in order of deadline, and
 * equal deadlines in the order they were stamped. One thread only.
 *
 * <p>A time is read as six digits of twelve bits. A node waits on the level of the highest digit in
 * which its deadline differs from the cursor, and moves down when the cursor reaches its slot, so a
 * slot of the lowest level holds one exact nanosecond.
 *
 * <p>While a node is off the wheel its owner may use its deadline and its neighbours for lists of
 * its own. Its attachment is the owner's at all times, and shares the node's cache line.
 */
public final class TimerWheel {
  public static final int NONE = -1;
  public static final long NEVER = Long.MAX_VALUE;

  private static final int DIGIT_BITS = 12;
  private static final int DIGIT_MASK = (1 << DIGIT_BITS) - 1;
  private static final int LEVELS = 6;

  private static final int WORDS = 4;
  private static final int DEADLINE = 0;
  private static final int TICKET = 1;
  private static final int NEIGHBOURS = 2; // previous in the high half, next in the low
  private static final int ATTACHMENT = 3;
  private static final long LOW_HALF = 0xffff_ffffL;

  private final long[] nodes;
  private final int[] heads = new int[LEVELS << DIGIT_BITS]; // of circular lists
  private final long[] occupiedSlots = new long[heads.length >>> 6];
  private final long[] occupiedWords = new long[LEVELS];
  private long cursorNs;
  private long earliestNs = NEVER;
  private long tickets;
  private int express = NONE;
  private long expressNs = NEVER;

  /** A wheel for the nodes 0 to {@code capacity - 1}, at time 0. */
  public TimerWheel(int capacity) {
    nodes = new long[Math.multiplyExact(capacity, WORDS)];
    Arrays.fill(heads, NONE);
  }

  /** Puts a node on the wheel. Its deadline must not be before that of one that has fired. */
  public void schedule(int node, long deadlineNs) {
    stamp(node, deadlineNs);
    insert(node);
  }

  /** Gives a node its deadline and its place among ties, for an {@link #insert} later. */
  public void stamp(int node, long deadlineNs) {
    nodes[node * WORDS + DEADLINE] = deadlineNs;
    nodes[node * WORDS + TICKET] = ++tickets;
  }

  /** Puts a stamped node on the wheel. */
  public void insert(int node) {
    long deadlineNs = deadlineNs(node);
    if (deadlineNs < cursorNs) {
      throw new IllegalStateException("a timer was set in the past");
    }
    earliestNs = Math.min(earliestNs, deadlineNs);
    place(node, slotOf(deadlineNs));
  }

  /**
   * As {@link #insert}, for a node that will not be cancelled. One such node at a time is kept
   * beside the slots, so a run of them, each inserted as the last one fires, costs almost nothing.
   */
  public void insertExpress(int node) {
    if (express != NONE) {
      insert(node);
    } else {
      express = node;
      expressNs = deadlineNs(node);
    }
  }

  /** Takes a node that is on the wheel off it. */
  public void cancel(int node) {
    unlink(node, slotOf(deadlineNs(node)));
  }

  /** Takes off and returns the first node that is due by {@code untilNs}, or {@link #NONE}. */
  public int poll(long untilNs) {
    long boundNs = Math.min(untilNs, expressNs);
    int node = boundNs >= earliestNs ? pollSlots(boundNs) : NONE;
    if (node == NONE && expressNs <= untilNs) {
      node = express;
      express = NONE;
      expressNs = NEVER;
    }
    return node;
  }

  private int pollSlots(long untilNs) {
    while (untilNs >= earliestNs) {
      int slot = firstOccupiedSlot();
      if (slot == NONE) {
        earliestNs = NEVER;
        break;
      }
      int head = heads[slot];
      boolean headIsFirst = slot <= DIGIT_MASK || next(head) == head;
      earliestNs = headIsFirst ? deadlineNs(head) : startOf(slot);
      if (earliestNs > untilNs
          || (earliestNs == expressNs && headIsFirst && ticket(express) < ticket(head))) {
        break;
      }
      cursorNs = earliestNs;
      if (headIsFirst) {
        unlink(head, slot);
        return head;
      }
      cascade(slot);
    }
    return NONE;
  }

  /**
   * A time before which nothing is due; {@link #NEVER} once a poll has found the wheel empty. A
   * poll up to it either fires a node or moves it on.
   */
  public long earliestNs() {
    return Math.min(earliestNs, expressNs);
  }

  public long deadlineNs(int node) {
    return nodes[node * WORDS + DEADLINE];
  }

  /** Keeps a value in the deadline of a node that is off the wheel. */
  public void setDeadlineNs(int node, long value) {
    nodes[node * WORDS + DEADLINE] = value;
  }

  public int next(int node) {
    return (int) nodes[node * WORDS + NEIGHBOURS];
  }

  /** Chains a node that is off the wheel. */
  public void setNext(int node, int next) {
    setNeighbours(node, previous(node), next);
  }

  public long attachment(int node) {
    return nodes[node * WORDS + ATTACHMENT];
  }

  public void attach(int node, long value) {
    nodes[node * WORDS + ATTACHMENT] = value;
  }

  private int slotOf(long deadlineNs) {
    int highestBit = 63 - Long.numberOfLeadingZeros(deadlineNs ^ cursorNs | 1);
    int level = highestBit / DIGIT_BITS;
    return level << DIGIT_BITS | ((int) (deadlineNs >>> (level * DIGIT_BITS)) & DIGIT_MASK);
  }

  private long startOf(int slot) {
    int shift = (slot >>> DIGIT_BITS) * DIGIT_BITS;
    return (cursorNs >>> shift & ~DIGIT_MASK | (slot & DIGIT_MASK)) << shift;
  }

  private int firstOccupiedSlot() {
    for (int level = 0; level < LEVELS; level++) {
      long words = occupiedWords[level];
      if (words != 0) {
        int word = level << 6 | Long.numberOfTrailingZeros(words);
        return word << 6 | Long.numberOfTrailingZeros(occupiedSlots[word]);
      }
    }
    return NONE;
  }

  private void cascade(int slot) {
    int head = heads[slot];
    vacate(slot);
    int node = head;
    do {
      int next = next(node);
      place(node, slotOf(deadlineNs(node)));
      node = next;
    } while (node != head);
  }

  private void place(int node, int slot) {
    int head = heads[slot];
    if (head == NONE) {
      heads[slot] = node;
      occupiedSlots[slot >>> 6] |= 1L << slot;
      occupiedWords[slot >>> DIGIT_BITS] |= 1L << (slot >>> 6);
      setNeighbours(node, node, node);
      return;
    }
    int after = head;
    // Only a node stamped earlier than it was inserted is out of turn, and only ties care.
    if (slot <= DIGIT_MASK && ticket(node) < ticket(previous(head))) {
      while (ticket(after) < ticket(node)) {
        after = next(after);
      }
      if (after == head) {
        heads[slot] = node;
      }
    }
    int before = previous(after);
    setNeighbours(node, before, after);
    setNext(before, node);
    setNeighbours(after, node, next(after));
  }

  private void unlink(int node, int slot) {
    int after = next(node);
    if (after == node) {
      vacate(slot);
      return;
    }
    int before = previous(node);
    setNext(before, after);
    setNeighbours(after, before, next(after));
    if (heads[slot] == node) {
      heads[slot] = after;
    }
  }

  private void vacate(int slot) {
    heads[slot] = NONE;
    occupiedSlots[slot >>> 6] &= ~(1L << slot);
    if (occupiedSlots[slot >>> 6] == 0) {
      occupiedWords[slot >>> DIGIT_BITS] &= ~(1L << (slot >>> 6));
    }
  }

  private long ticket(int node) {
    return nodes[node * WORDS + TICKET];
  }

  public int previous(int node) {
    return (int) (nodes[node * WORDS + NEIGHBOURS] >>> 32);
  }

  /** Chains a node that is off the wheel to two others. */
  public void setNeighbours(int node, int previous, int next) {
    nodes[node * WORDS + NEIGHBOURS] = (long) previous << 32 | (next & LOW_HALF);
  }
}
