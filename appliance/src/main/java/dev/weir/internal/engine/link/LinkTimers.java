package dev.weir.internal.engine.link;

import static dev.weir.internal.timer.TimerWheel.NEVER;

import dev.weir.internal.timer.TimerWheel;

/**
 * Each link's node on the wheel, and which links are busy. The node also says when its timer is set
 * for, and which seat the link has. Packet thread only, except for {@link #provide}.
 */
final class LinkTimers {
  static final int NONE = -1;

  private final TimerWheel wheel;
  private final int firstNode;
  private final long[] busy;

  LinkTimers(TimerWheel wheel, int firstNode, int mostLinks) {
    this.wheel = wheel;
    this.firstNode = firstNode;
    busy = new long[(mostLinks + Long.SIZE - 1) / Long.SIZE];
  }

  void provide(int link) {
    wheel.provide(firstNode + link);
    onFired(link);
  }

  /** Sets, moves or, for {@code NEVER}, cancels a link's timer. */
  void move(int link, long atNs) {
    int node = firstNode + link;
    long beforeNs = wheel.deadlineNs(node);
    if (atNs == beforeNs) {
      return;
    } else if (beforeNs != NEVER) {
      wheel.cancel(node);
    }
    if (atNs == NEVER) {
      wheel.setDeadlineNs(node, NEVER);
    } else {
      wheel.schedule(node, atNs);
    }
  }

  /** Sets a timer that is not set, to fire in the turn of a ticket. */
  void set(int link, long atNs, long ticket) {
    wheel.insert(firstNode + link, atNs, ticket);
  }

  void onFired(int link) {
    wheel.setDeadlineNs(firstNode + link, NEVER);
  }

  /** The seat that holds a link's queue and transmitter, and takes its frames; or none. */
  int seatOf(int link) {
    return (int) wheel.attachment(firstNode + link);
  }

  void setSeat(int link, int seat) {
    wheel.attach(firstNode + link, seat);
  }

  void toggleBusy(int link) {
    busy[link >>> 6] ^= 1L << link;
  }

  /** The first busy link from this one on, or {@link #NONE}. */
  int nextBusy(int from) {
    long mask = -1L << from;
    for (int word = from >>> 6; word < busy.length; word++) {
      if ((busy[word] & mask) != 0) {
        return word * Long.SIZE + Long.numberOfTrailingZeros(busy[word] & mask);
      }
      mask = -1;
    }
    return NONE;
  }
}
