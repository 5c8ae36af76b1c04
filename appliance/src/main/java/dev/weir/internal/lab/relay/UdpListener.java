package dev.weir.internal.lab.relay;

import dev.weir.internal.linux.JavaSockets;
import dev.weir.internal.linux.namespace.NetworkThread;
import java.io.IOException;
import java.net.Inet6Address;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.nio.channels.DatagramChannel;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import org.agrona.CloseHelper;
import org.jspecify.annotations.Nullable;

/**
 * A UDP port, and for each sender a socket of its own towards the target, so that replies find
 * their way back and each sender is a flow. The relay's thread.
 */
final class UdpListener implements Listener, Relay.Handler {
  private static final int MOST_SENDERS = 16_384;
  private static final int BUFFER_BYTES = 4 << 20;
  private static final int BATCH = 64;

  /** What RFC 4787 recommends for a NAT. */
  private static final long IDLE_NS = TimeUnit.MINUTES.toNanos(5);

  private final Selector selector;
  private final ByteBuffer buffer;
  private final Target target;
  private final DatagramChannel socket;
  private final InetSocketAddress bound;

  /** The one that has been silent for longest comes first. */
  private final Map<SocketAddress, Sender> senders = new LinkedHashMap<>(16, 0.75f, true);

  private final Set<Sender> heardSinceTick = new HashSet<>();
  private final AtomicLong dropped = new AtomicLong();
  private long socketDropped;

  /** Which of the target's addresses to use; it moves on when one is refused. */
  private int choice;

  UdpListener(
      Selector selector,
      ByteBuffer buffer,
      NetworkThread network,
      InetSocketAddress address,
      Target target)
      throws IOException {
    this.selector = selector;
    this.buffer = buffer;
    this.target = target;
    socket = open(network, address, this);
    bound = (InetSocketAddress) socket.bind(address).getLocalAddress();
  }

  private DatagramChannel open(
      NetworkThread network, InetSocketAddress address, Relay.Handler handler) throws IOException {
    DatagramChannel opened = Relay.open(network, address, DatagramChannel::open);
    opened.register(selector, SelectionKey.OP_READ, handler);
    opened.setOption(StandardSocketOptions.SO_RCVBUF, BUFFER_BYTES);
    return opened.setOption(StandardSocketOptions.SO_SNDBUF, BUFFER_BYTES);
  }

  @Override
  public InetSocketAddress address() {
    return bound;
  }

  /** A socket that is connected to itself keeps its port, and is there for nobody else. */
  @Override
  public void setRefusing(boolean refusing) throws IOException {
    if (!refusing) {
      socket.disconnect();
    } else if (!socket.isConnected()) {
      String loopback = bound.getAddress() instanceof Inet6Address ? "::1" : "127.0.0.1";
      boolean any = bound.getAddress().isAnyLocalAddress();
      socket.connect(any ? new InetSocketAddress(loopback, bound.getPort()) : bound);
    }
  }

  /** Java lets a connected socket send to nobody else, and a server's last words must arrive. */
  private void reply(ByteBuffer datagram, SocketAddress to) throws IOException {
    boolean refusing = socket.isConnected();
    setRefusing(false);
    socket.send(datagram, to);
    setRefusing(refusing);
  }

  long dropped() {
    return dropped.get();
  }

  @Override
  public void onReady(SelectionKey key) {
    try {
      for (int count = 0; count < BATCH; count++) {
        SocketAddress from = socket.receive(buffer.clear());
        if (from == null) {
          return;
        }
        if (senders.size() == MOST_SENDERS && !senders.containsKey(from)) {
          senders.values().iterator().next().forget();
        }
        senders.computeIfAbsent(from, Sender::new).send(buffer.flip());
      }
    } catch (IOException | OutOfMemoryError problem) {
      dropped.incrementAndGet();
    }
  }

  @Override
  public void onTick(long nowNs) {
    countDrops();
    while (!senders.isEmpty() && nowNs - senders.values().iterator().next().lastNs > IDLE_NS) {
      senders.values().iterator().next().forget();
    }
  }

  void countDrops() {
    long now = JavaSockets.dropped(socket);
    dropped.addAndGet(now - socketDropped);
    socketDropped = now;
    heardSinceTick.forEach(Sender::countDrops);
    heardSinceTick.clear();
  }

  /** One address that datagrams have come from. */
  private final class Sender implements Relay.Handler {
    private final SocketAddress address;
    private @Nullable DatagramChannel onward;
    private int onwardChoice;
    private long onwardDropped;
    private long lastNs;

    /** Its first datagram, kept for the addresses that are untried should this one refuse it. */
    private ByteBuffer first = ByteBuffer.allocate(0);

    private int untried;

    Sender(SocketAddress address) {
      this.address = address;
    }

    void send(ByteBuffer datagram) throws IOException {
      lastNs = System.nanoTime();
      boolean fresh = onward == null;
      if (fresh) {
        untried = target.addresses(null).size() - 1;
        first = ByteBuffer.allocate(untried > 0 ? datagram.remaining() : 0);
        first.put(datagram.slice(0, first.capacity()));
      }
      if (!transmit(datagram) && !fresh) {
        // What was refused was an earlier one.
        send(datagram);
      }
    }

    private boolean transmit(ByteBuffer datagram) {
      try {
        DatagramChannel to = onward != null ? onward : dial();
        boolean sent =
            datagram.rewind().hasRemaining() ? to.write(datagram) > 0 : JavaSockets.sendEmpty(to);
        dropped.addAndGet(sent ? 0 : 1);
        return true;
      } catch (IOException refused) {
        onRefused(refused);
        return false;
      }
    }

    private DatagramChannel dial() throws IOException {
      List<InetSocketAddress> addresses = target.addresses(null);
      onwardChoice = choice;
      InetSocketAddress to = addresses.get(Math.floorMod(choice, addresses.size()));
      DatagramChannel opened = open(target.network(), to, this);
      onward = opened;
      return opened.connect(to);
    }

    @Override
    public void onReady(SelectionKey key) {
      heardSinceTick.add(this);
      // Putting it again moves it to the end.
      senders.put(address, this);
      lastNs = System.nanoTime();
      DatagramChannel from = (DatagramChannel) key.channel();
      try {
        for (int count = 0; count < BATCH && from.receive(buffer.clear()) != null; count++) {
          target.onReached();
          untried = 0;
          reply(buffer.flip(), address);
          dropped.addAndGet(buffer.hasRemaining() ? 1 : 0);
        }
      } catch (IOException refused) {
        onRefused(refused);
      }
    }

    private void onRefused(IOException cause) {
      choice = onwardChoice + 1;
      hangUp();
      if (untried-- > 0) {
        transmit(first);
      } else {
        target.onUnreachable(cause);
      }
    }

    void countDrops() {
      if (onward != null) {
        long now = JavaSockets.dropped(onward);
        dropped.addAndGet(now - onwardDropped);
        onwardDropped = now;
      }
    }

    private void hangUp() {
      countDrops();
      CloseHelper.quietClose(onward);
      onward = null;
      onwardDropped = 0;
    }

    void forget() {
      hangUp();
      senders.remove(address);
    }
  }
}
