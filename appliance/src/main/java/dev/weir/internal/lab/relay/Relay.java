package dev.weir.internal.lab.relay;

import dev.weir.internal.linux.namespace.NetworkThread;
import dev.weir.internal.packet.FailureException;
import java.io.IOException;
import java.net.Inet6Address;
import java.net.InetSocketAddress;
import java.net.ProtocolFamily;
import java.net.StandardProtocolFamily;
import java.nio.ByteBuffer;
import java.nio.channels.SelectableChannel;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.agrona.CloseHelper;

/**
 * One thread that serves every listener and all that they carry. Listeners are added first, by the
 * thread that then starts and closes it.
 */
public final class Relay implements AutoCloseable {
  private static final int BUFFER_BYTES = 256 * 1024;
  private static final long TICK_MS = 100;

  /** What a selection key's attachment does when its socket is ready. */
  interface Handler {
    void onReady(SelectionKey key);
  }

  private final Selector selector;
  private final Consumer<String> log;
  private final ByteBuffer buffer = ByteBuffer.allocateDirect(BUFFER_BYTES);
  private final List<Listener> listeners = new ArrayList<>();
  private final Queue<Runnable> tasks = new ConcurrentLinkedQueue<>();
  private final Thread thread = new Thread(this::serve, "weir-relay");
  private volatile boolean closing;
  private long tickNs = System.nanoTime();

  public Relay(Consumer<String> log) {
    this.log = log;
    try {
      selector = Selector.open();
    } catch (IOException problem) {
      throw new FailureException("cannot start the relay: " + problem.getMessage(), problem);
    }
    thread.setDaemon(true);
  }

  /** Listens in a namespace. Callers wait until the start. */
  public Listener listen(
      NetworkThread network, InetSocketAddress address, boolean udp, Target target)
      throws IOException {
    Listener listener =
        udp
            ? new UdpListener(selector, buffer, network, address, target)
            : new TcpListener(selector, buffer, network, address, target, log);
    listeners.add(listener);
    return listener;
  }

  private Stream<UdpListener> udpListeners() {
    return listeners.stream().filter(UdpListener.class::isInstance).map(UdpListener.class::cast);
  }

  /** One of the JDK's methods that open a socket. */
  interface Opener<T> {
    T open(ProtocolFamily family) throws IOException;
  }

  /** A socket of an address's family that never blocks. */
  static <T extends SelectableChannel> T open(
      NetworkThread network, InetSocketAddress address, Opener<T> opener) throws IOException {
    boolean six = address.getAddress() instanceof Inet6Address;
    try {
      T socket =
          network.call(
              () -> opener.open(six ? StandardProtocolFamily.INET6 : StandardProtocolFamily.INET));
      socket.configureBlocking(false);
      return socket;
    } catch (UnsupportedOperationException off) {
      throw new IOException("this machine has no IPv6", off);
    }
  }

  public void start() {
    thread.start();
  }

  /** How many datagrams it has lost for want of room. Any thread; up to a tick behind. */
  public long dropped() {
    return udpListeners().mapToLong(UdpListener::dropped).sum();
  }

  /**
   * Has the relay's thread do some work, and waits until that has taken effect. Any other thread.
   */
  void perform(Runnable work) throws InterruptedException {
    CountDownLatch done = new CountDownLatch(1);
    tasks.add(work);
    tasks.add(done::countDown);
    selector.wakeup();
    done.await();
  }

  private void serve() {
    try {
      while (!closing) {
        try {
          turn();
        } catch (OutOfMemoryError ignored) {
          // Whoever filled the heap says so, and the other connections go on.
        }
      }
      selector.selectNow(Relay::dispatch);
    } catch (IOException problem) {
      log.accept("the relay has failed: " + problem.getMessage());
    }
  }

  private void turn() throws IOException {
    selector.select(Relay::dispatch, TICK_MS);
    while (!tasks.isEmpty()) {
      tasks.remove().run();
      // A socket that it closed keeps its port until a selection.
      selector.selectNow(Relay::dispatch);
    }
    long nowNs = System.nanoTime();
    if (nowNs - tickNs >= 0) {
      tickNs = nowNs + TimeUnit.MILLISECONDS.toNanos(TICK_MS);
      listeners.forEach(listener -> listener.onTick(nowNs));
    }
  }

  private static void dispatch(SelectionKey key) {
    if (key.isValid()) {
      ((Handler) key.attachment()).onReady(key);
    }
  }

  /** Stops listening, and resets the connections that are left, lest they look complete. */
  @Override
  public void close() {
    if (!selector.isOpen()) {
      return;
    }
    closing = true;
    selector.wakeup();
    try {
      thread.join();
    } catch (InterruptedException interrupted) {
      Thread.currentThread().interrupt();
    }
    udpListeners().forEach(UdpListener::countDrops);
    for (SelectionKey key : List.copyOf(selector.keys())) {
      if (key.attachment() instanceof TcpSplice splice) {
        splice.abandon();
      }
      CloseHelper.quietClose(key.channel());
    }
    CloseHelper.quietClose(selector);
  }
}
