package dev.weir.internal.control.socket;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;
import java.util.concurrent.Semaphore;
import jdk.net.ExtendedSocketOptions;

/** One client, served by a thread of its own. Any thread may ask how long it has been silent. */
final class Connection implements Runnable {
  private static final int CHUNK_BYTES = 64 * 1024;

  private final SocketChannel channel;
  private final LineHandler handler;
  private final int requestBytes;
  private final Semaphore bufferBudget;
  private final ByteBuffer input = ByteBuffer.allocate(8 * 1024).flip();
  private int borrowedBytes;
  private volatile long waitingSinceNs = System.nanoTime();
  private volatile boolean answering;

  Connection(SocketChannel channel, LineHandler handler, int requestBytes, Semaphore bufferBudget) {
    this.channel = channel;
    this.handler = handler;
    this.requestBytes = requestBytes;
    this.bufferBudget = bufferBudget;
  }

  @Override
  public void run() {
    try (channel) {
      boolean open = true;
      while (open) {
        open = serveOne();
      }
    } catch (IOException gone) {
      // The client left or was dropped, and nobody remains to be told.
      return;
    } finally {
      repay();
    }
  }

  private boolean serveOne() throws IOException {
    ByteArrayOutputStream line = new ByteArrayOutputStream();
    boolean whole = false;
    while (!whole && fill()) {
      int start = input.position();
      int end = start;
      while (end < input.limit() && input.get(end) != '\n') {
        end++;
      }
      whole = end < input.limit();
      int length = line.size() + end - start;
      if (length > requestBytes) {
        return refuse(handler.tooLarge(requestBytes));
      }
      if (!borrowFor(length)) {
        return refuse(handler.busy());
      }
      line.write(input.array(), start, end - start);
      input.position(whole ? end + 1 : end);
    }
    if (line.size() > 0) {
      answering = true;
      byte[] reply = handler.answer(line.toByteArray(), this::user);
      repay();
      waitingSinceNs = System.nanoTime();
      answering = false;
      send(reply);
    }
    return whole;
  }

  private boolean fill() throws IOException {
    if (!input.hasRemaining()) {
      channel.read(input.clear());
      input.flip();
    }
    return input.hasRemaining();
  }

  /** Short lines are free, so that hoarders of the budget cannot keep out a status request. */
  private boolean borrowFor(int lineBytes) {
    int needed = lineBytes - CHUNK_BYTES - borrowedBytes;
    if (needed > 0) {
      if (!bufferBudget.tryAcquire(needed)) {
        return false;
      }
      borrowedBytes += needed;
    }
    return true;
  }

  private void repay() {
    bufferBudget.release(borrowedBytes);
    borrowedBytes = 0;
  }

  private boolean refuse(byte[] reply) throws IOException {
    repay();
    send(reply);
    return false;
  }

  private void send(byte[] reply) throws IOException {
    for (int done = 0; done < reply.length; ) {
      done +=
          channel.write(ByteBuffer.wrap(reply, done, Math.min(CHUNK_BYTES, reply.length - done)));
    }
    channel.write(ByteBuffer.wrap(new byte[] {'\n'}));
  }

  private String user() {
    try {
      return channel.getOption(ExtendedSocketOptions.SO_PEERCRED).user().getName();
    } catch (IOException gone) {
      return "unknown";
    }
  }

  /** How long the bridge has waited for this client; negative while the client waits for it. */
  long silentNs(long nowNs) {
    return answering ? -1 : Math.max(0, nowNs - waitingSinceNs);
  }

  boolean isOpen() {
    return channel.isOpen();
  }

  /** Sends a short last reply to a client that was never served; its empty buffer has room. */
  void turnAway(byte[] reply) {
    try (channel) {
      send(reply);
    } catch (IOException gone) {
      return;
    }
  }

  /** Hangs up, which also ends a read or write that is blocked. */
  void drop() {
    try {
      channel.close();
    } catch (IOException alreadyGone) {
      return;
    }
  }
}
