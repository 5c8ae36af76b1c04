package dev.weir.internal.control.socket;

import java.io.IOException;
import java.util.Comparator;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/**
 * Serves a socket's clients, each on its own thread, so that a silent or slow one delays nobody.
 * Threads inherit their CPUs: do not start one from the packet thread.
 */
public final class LineServer implements AutoCloseable {
  private static final long ACCEPT_RETRY_NS = 100_000_000;

  private final SocketFile socket;
  private final LineHandler handler;
  private final Bounds bounds;
  private final Semaphore bufferBudget;
  private final Set<Connection> clients = ConcurrentHashMap.newKeySet();
  private final ExecutorService threads =
      Executors.newCachedThreadPool(
          task -> {
            Thread thread = new Thread(task, "weir-control");
            thread.setDaemon(true);
            return thread;
          });

  private LineServer(SocketFile socket, LineHandler handler, Bounds bounds) {
    this.socket = socket;
    this.handler = handler;
    this.bounds = bounds;
    this.bufferBudget = new Semaphore(bounds.bufferedBytes());
  }

  /** Starts serving, and takes over the socket. */
  public static LineServer start(SocketFile socket, LineHandler handler, Bounds bounds) {
    LineServer server = new LineServer(socket, handler, bounds);
    server.threads.execute(server::acceptClients);
    server.threads.execute(server::dropSilentClients);
    return server;
  }

  private void acceptClients() {
    while (socket.isOpen()) {
      try {
        admit(new Connection(socket.accept(), handler, bounds.requestBytes(), bufferBudget));
      } catch (IOException closedOrOutOfDescriptors) {
        LockSupport.parkNanos(ACCEPT_RETRY_NS);
      }
    }
  }

  private void admit(Connection client) {
    clients.removeIf(other -> !other.isOpen());
    if (clients.size() >= bounds.clients() && !dropMostSilent()) {
      client.turnAway(handler.busy());
      return;
    }
    clients.add(client);
    try {
      threads.execute(client);
    } catch (RejectedExecutionException closing) {
      client.drop();
    }
  }

  private boolean dropMostSilent() {
    long nowNs = System.nanoTime();
    Optional<Connection> victim =
        clients.stream()
            .max(Comparator.comparingLong(client -> client.silentNs(nowNs)))
            .filter(client -> client.silentNs(nowNs) >= 0);
    victim.ifPresent(Connection::drop);
    return victim.isPresent();
  }

  private void dropSilentClients() {
    long idleNs = bounds.idle().toNanos();
    while (socket.isOpen()) {
      LockSupport.parkNanos(idleNs / 10);
      long nowNs = System.nanoTime();
      clients.stream().filter(client -> client.silentNs(nowNs) > idleNs).forEach(Connection::drop);
    }
  }

  /** Removes the socket, gives requests in progress a second to be answered, and hangs up. */
  @Override
  public void close() throws IOException {
    try {
      socket.close();
    } finally {
      long deadlineNs = System.nanoTime() + TimeUnit.SECONDS.toNanos(1);
      while (System.nanoTime() - deadlineNs < 0
          && clients.stream().anyMatch(client -> client.silentNs(deadlineNs) < 0)) {
        LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(10));
      }
      clients.forEach(Connection::drop);
      threads.shutdown();
    }
  }
}
