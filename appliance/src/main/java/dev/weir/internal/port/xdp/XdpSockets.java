package dev.weir.internal.port.xdp;

import dev.weir.internal.linux.Native;
import dev.weir.internal.linux.Resources;
import dev.weir.internal.linux.Sleeper;
import dev.weir.internal.linux.netlink.NetDevice;
import dev.weir.internal.packet.FramePool;
import dev.weir.internal.port.socket.Drops;
import dev.weir.internal.port.socket.Sockets;
import dev.weir.internal.text.Words;

/** A port on AF_XDP: a socket for each receive queue, and the program that feeds them. */
final class XdpSockets implements Sockets {
  /** In place of a socket whose UMEM is to be shared. */
  static final int NEW_UMEM = -1;

  private static final int NO_SOCKET = -1;
  private static final long RESEND_NS = 1_000_000;

  /** A plan to try, on the UMEM of the socket {@code umemFd}. */
  record Attempt(XdpPlan plan, int umemFd) {}

  private final Resources resources = new Resources();
  private final XdpPlan plan;
  private final FramePool pool;
  private final LentSegments loans;
  private final Drops drops;
  private final XdpReceiver[] receivers;
  private final XdpSender sender;
  private volatile int maxLength;
  private int nextQueue;
  private long kernelDrops;
  private boolean closed;

  XdpSockets(NetDevice link, int queues, Attempt attempt, FramePool pool, Drops drops) {
    this.pool = pool;
    this.drops = drops;
    plan = attempt.plan();
    loans = new LentSegments(pool.layout().segments());
    receivers = new XdpReceiver[queues];
    try {
      XdpSetup setup = new XdpSetup(link, queues, resources);
      int first = setup.socket();
      XskRing tx = XskRing.of(first, XskRing.TX, plan.sendSize(), resources);
      XskRing completions = XskRing.of(first, XskRing.COMPLETION, plan.sendSize(), resources);
      sender = new XdpSender(first, tx, completions, plan, pool, loans, drops);
      receivers[0] = receiver(first);
      if (attempt.umemFd() == NEW_UMEM) {
        setup.register(first, pool);
        setup.bind(first, 0, plan.bindFlags(), 0);
      } else {
        setup.bind(first, 0, XdpPlan.SHARED_UMEM, attempt.umemFd());
      }
      for (int queue = 1; queue < queues; queue++) {
        int fd = setup.socket();
        receivers[queue] = receiver(fd);
        // Every socket must have a completion ring, though these never send.
        XskRing.of(fd, XskRing.COMPLETION, 1, resources);
        setup.bind(fd, queue, XdpPlan.SHARED_UMEM, first);
      }
      setup.attach(plan.multiBuffer());
    } catch (RuntimeException problem) {
      resources.close();
      throw problem;
    }
    follow(link, queues);
  }

  /** One queue on these rings and no socket, for the warm-up. */
  XdpSockets(XdpPlan plan, XskRing[] rings, FramePool pool, Drops drops) {
    this.plan = plan;
    this.pool = pool;
    this.drops = drops;
    loans = new LentSegments(pool.layout().segments());
    XskRing tx = rings[XskRing.TX];
    sender = new XdpSender(NO_SOCKET, tx, rings[XskRing.COMPLETION], plan, pool, loans, drops);
    XdpReceiver only =
        new XdpReceiver(NO_SOCKET, rings[XskRing.RX], rings[XskRing.FILL], pool, loans);
    receivers = new XdpReceiver[] {only};
    maxLength = Integer.MAX_VALUE;
  }

  private XdpReceiver receiver(int fd) {
    XskRing rx = XskRing.of(fd, XskRing.RX, plan.receiveSize(), resources);
    XskRing fill = XskRing.of(fd, XskRing.FILL, plan.receiveSize(), resources);
    return new XdpReceiver(fd, rx, fill, pool, loans);
  }

  @Override
  public int receive(int[] frames, int limit) {
    // Each call starts at another queue, so that a flooded one cannot starve the rest.
    int queue = nextQueue;
    nextQueue = following(queue);
    int count = 0;
    for (int i = 0; i < receivers.length && count < limit; i++) {
      count = receivers[queue].receive(frames, count, limit);
      queue = following(queue);
    }
    return count;
  }

  private int following(int queue) {
    return queue + 1 == receivers.length ? 0 : queue + 1;
  }

  @Override
  public int transmit(int[] frames, int from, int count) {
    return sender.transmit(frames, from, count, maxLength);
  }

  @Override
  public int reclaim() {
    int work = sender.reclaim();
    for (XdpReceiver receiver : receivers) {
      work += receiver.refill(plan.zeroCopy());
    }
    return work;
  }

  @Override
  public long prepareToSleep(Sleeper sleeper) {
    for (XdpReceiver receiver : receivers) {
      sleeper.watch(receiver.fd());
    }
    return sender.isSending() ? RESEND_NS : Long.MAX_VALUE;
  }

  @Override
  public boolean isSending() {
    return sender.isSending();
  }

  @Override
  public void release() {
    loans.recoverAll(pool.source());
  }

  @Override
  public boolean follow(NetDevice link, int queues) {
    // A veth reports what it drops. A NIC is handed frames unchecked, and in zero-copy mode would
    // keep them until its link came back.
    if (link.isVeth()) {
      maxLength = Integer.MAX_VALUE;
    } else {
      maxLength = plan.zeroCopy() && !link.carrier() ? 0 : link.mtu() + XdpPlan.HEADER_BYTES;
    }
    return queues == receivers.length && plan.carries(link.mtu());
  }

  @Override
  public long takeKernelDrops() {
    long before = kernelDrops;
    kernelDrops = 0;
    for (XdpReceiver receiver : receivers) {
      kernelDrops += Native.shim().xskDropped(receiver.fd());
    }
    return kernelDrops - before;
  }

  @Override
  public int unread() {
    int frames = 0;
    for (XdpReceiver receiver : receivers) {
      frames += receiver.unread();
    }
    return frames;
  }

  @Override
  public String mode() {
    return (plan.zeroCopy() ? "native, zero-copy, " : "native, copy, ")
        + Words.count(receivers.length, "queue");
  }

  XdpPlan plan() {
    return plan;
  }

  int umemFd() {
    return receivers[0].fd();
  }

  boolean isClosed() {
    return closed;
  }

  @Override
  public void close() {
    closed = true;
    drops.sending.addAndGet(sender.unsent());
    resources.close();
  }
}
