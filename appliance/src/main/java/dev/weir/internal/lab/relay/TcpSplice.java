package dev.weir.internal.lab.relay;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.SocketChannel;
import java.util.ArrayDeque;
import java.util.Objects;
import java.util.Queue;
import org.agrona.CloseHelper;
import org.jspecify.annotations.Nullable;

/**
 * Joins an accepted connection to a new one. Each side is read only while the other takes what was
 * read, a FIN passes as a FIN, and any failure as a reset. The relay's thread.
 */
final class TcpSplice implements Relay.Handler {
  /** Loopback needs no more, and more would hide a slow path from the sender for long. */
  private static final int LOOPBACK_BUFFER_BYTES = 128 * 1024;

  private static final ByteBuffer NOTHING = ByteBuffer.allocate(0);

  /** One of the two sockets. */
  private static final class End {
    final SocketChannel socket;

    /** What it has yet to take. */
    ByteBuffer unsent = NOTHING;

    /** Whether its FIN has been read. */
    boolean finished;

    End(SocketChannel socket) {
      this.socket = socket;
    }
  }

  private final Selector selector;
  private final ByteBuffer buffer;
  private final Target target;
  private final End accepted;
  private final Queue<InetSocketAddress> untried = new ArrayDeque<>();
  private @Nullable End dialled;
  private @Nullable IOException firstRefusal;

  TcpSplice(Selector selector, ByteBuffer buffer, SocketChannel accepted, Target target) {
    this.selector = selector;
    this.buffer = buffer;
    this.target = target;
    this.accepted = new End(accepted);
  }

  void start() {
    try {
      accepted.socket.configureBlocking(false).register(selector, 0, this);
      tune(accepted.socket, (InetSocketAddress) accepted.socket.getRemoteAddress());
      untried.addAll(target.addresses(accepted.socket));
      dial();
    } catch (IOException | OutOfMemoryError problem) {
      reset();
    }
  }

  private static void tune(SocketChannel socket, InetSocketAddress peer) throws IOException {
    socket.setOption(StandardSocketOptions.TCP_NODELAY, true);
    // The path may lose the reset that would have ended this connection.
    socket.setOption(StandardSocketOptions.SO_KEEPALIVE, true);
    if (peer.getAddress().isLoopbackAddress()) {
      socket.setOption(StandardSocketOptions.SO_RCVBUF, LOOPBACK_BUFFER_BYTES);
      socket.setOption(StandardSocketOptions.SO_SNDBUF, LOOPBACK_BUFFER_BYTES);
    }
  }

  private void dial() {
    InetSocketAddress address = untried.remove();
    try {
      End end = new End(Relay.open(target.network(), address, SocketChannel::open));
      dialled = end;
      tune(end.socket, address);
      end.socket.register(selector, SelectionKey.OP_CONNECT, this);
      if (end.socket.connect(address)) {
        onConnected(end);
      }
    } catch (IOException refused) {
      onRefused(refused);
    }
  }

  private void onConnected(End end) {
    target.onReached();
    listen(accepted, end);
    listen(end, accepted);
  }

  private void onRefused(IOException cause) {
    if (dialled != null) {
      CloseHelper.quietClose(dialled.socket);
    }
    firstRefusal = Objects.requireNonNullElse(firstRefusal, cause);
    if (untried.isEmpty()) {
      target.onUnreachable(firstRefusal);
      reset();
    } else {
      dial();
    }
  }

  @Override
  public void onReady(SelectionKey key) {
    End far = Objects.requireNonNull(dialled);
    if (far.socket.isConnected()) {
      boolean near = key.channel().equals(accepted.socket);
      serve(key, near ? accepted : far, near ? far : accepted);
      return;
    }
    try {
      if (far.socket.finishConnect()) {
        onConnected(far);
      }
    } catch (IOException refused) {
      onRefused(refused);
    }
  }

  private void serve(SelectionKey key, End ready, End other) {
    try {
      if (key.isWritable()) {
        ready.socket.write(ready.unsent);
        ready.unsent = ready.unsent.hasRemaining() ? ready.unsent : NOTHING;
      }
      if (key.isReadable()) {
        carry(ready, other);
      }
    } catch (IOException broken) {
      passLastWords(ready, other);
      passLastWords(other, ready);
      reset();
      return;
    } catch (OutOfMemoryError full) {
      // What was read is gone, so nothing more may follow it.
      reset();
      return;
    }
    if (ready.finished && other.finished) {
      CloseHelper.quietCloseAll(ready.socket, other.socket);
    } else {
      listen(ready, other);
      listen(other, ready);
    }
  }

  private void carry(End from, End to) throws IOException {
    if (from.socket.read(buffer.clear()) < 0) {
      from.finished = true;
      to.socket.shutdownOutput();
    } else {
      write(to);
    }
  }

  private void write(End to) throws IOException {
    to.socket.write(buffer.flip());
    if (buffer.hasRemaining()) {
      to.unsent = ByteBuffer.allocate(buffer.remaining()).put(buffer).flip();
    }
  }

  /** A server that refuses an upload says why before it resets. */
  private void passLastWords(End from, End to) {
    try {
      if (!to.unsent.hasRemaining() && from.socket.read(buffer.clear()) > 0) {
        write(to);
      }
    } catch (IOException alsoBroken) {
      // Then the reset is all that there is to pass on.
    }
  }

  private void listen(End end, End other) {
    int reading = end.finished || other.unsent.hasRemaining() ? 0 : SelectionKey.OP_READ;
    int writing = end.unsent.hasRemaining() ? SelectionKey.OP_WRITE : 0;
    end.socket.keyFor(selector).interestOps(reading | writing);
  }

  /** Ends it early: with a reset, but for a side that has been given all that was sent to it. */
  void abandon() {
    if (dialled != null && accepted.finished) {
      CloseHelper.quietClose(dialled.socket);
    } else if (dialled != null && dialled.finished) {
      CloseHelper.quietClose(accepted.socket);
    }
    reset();
  }

  private void reset() {
    reset(accepted.socket);
    if (dialled != null) {
      reset(dialled.socket);
    }
  }

  private static void reset(SocketChannel socket) {
    try (socket) {
      socket.setOption(StandardSocketOptions.SO_LINGER, 0);
    } catch (IOException closedAlready) {
      // There is nobody left to tell.
    }
  }
}
