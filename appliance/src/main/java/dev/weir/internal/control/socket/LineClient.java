package dev.weir.internal.control.socket;

import java.io.ByteArrayOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.net.SocketTimeoutException;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.ClosedByInterruptException;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.SocketChannel;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;

/** One request and its reply over a connection of their own, within a deadline. */
public final class LineClient {
  private static final int CHUNK_BYTES = 32 * 1024;

  private LineClient() {}

  /**
   * Sends a line and returns the reply, both without their newline.
   *
   * @throws SocketTimeoutException when the time is up
   * @throws EOFException when the server hung up without a reply
   * @throws IOException when nobody could be reached, and so nothing was sent
   */
  public static byte[] exchange(Path socket, byte[] request, Duration timeout) throws IOException {
    long deadlineNs = System.nanoTime() + timeout.toNanos();
    try (SocketChannel channel = SocketChannel.open(StandardProtocolFamily.UNIX);
        Selector selector = Selector.open()) {
      channel.configureBlocking(false);
      if (!channel.connect(UnixDomainSocketAddress.of(socket))) {
        throw new SocketTimeoutException();
      }
      SelectionKey key = channel.register(selector, SelectionKey.OP_WRITE);
      byte[] line = Arrays.copyOf(request, request.length + 1);
      line[request.length] = '\n';
      send(channel, line, selector, deadlineNs);
      key.interestOps(SelectionKey.OP_READ);
      return receive(channel, selector, deadlineNs);
    }
  }

  private static void send(SocketChannel channel, byte[] line, Selector selector, long deadlineNs)
      throws IOException {
    for (int done = 0; done < line.length; ) {
      await(selector, deadlineNs);
      try {
        done +=
            channel.write(ByteBuffer.wrap(line, done, Math.min(CHUNK_BYTES, line.length - done)));
      } catch (IOException hungUp) {
        // A server that refuses a request says why before it hangs up: go and read that.
        return;
      }
    }
  }

  private static byte[] receive(SocketChannel channel, Selector selector, long deadlineNs)
      throws IOException {
    ByteArrayOutputStream reply = new ByteArrayOutputStream();
    ByteBuffer chunk = ByteBuffer.allocate(CHUNK_BYTES);
    while (true) {
      await(selector, deadlineNs);
      int count = read(channel, chunk.clear());
      if (count < 0) {
        throw new EOFException();
      }
      boolean last = count > 0 && chunk.get(count - 1) == '\n';
      reply.write(chunk.array(), 0, last ? count - 1 : count);
      if (last) {
        return reply.toByteArray();
      }
    }
  }

  private static int read(SocketChannel channel, ByteBuffer chunk) {
    try {
      return channel.read(chunk);
    } catch (IOException reset) {
      return -1;
    }
  }

  private static void await(Selector selector, long deadlineNs) throws IOException {
    long leftMs = (deadlineNs - System.nanoTime()) / 1_000_000;
    if (leftMs <= 0) {
      throw new SocketTimeoutException();
    }
    selector.select(leftMs);
    selector.selectedKeys().clear();
    if (Thread.currentThread().isInterrupted()) {
      throw new ClosedByInterruptException();
    }
  }
}
