package dev.weir.internal.web;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.internal.control.protocol.ControlException;
import dev.weir.internal.control.protocol.Request;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Function;

/**
 * Keeps the bridge's work the same however many are watching. It is asked one thing at a time, with
 * a rest between, and all who were waiting for the same thing share the answer. No answer is older
 * than the request for it. Thread-safe.
 */
final class SharedReads {
  private final Function<Request, JsonNode> bridge;
  private final long restNs;
  private final Map<Request, CompletableFuture<JsonNode>> unasked = new HashMap<>();
  private final ReentrantLock turn = new ReentrantLock(true);
  private long nextNs = System.nanoTime();

  SharedReads(Function<Request, JsonNode> bridge, Duration rest) {
    this.bridge = bridge;
    restNs = rest.toNanos();
  }

  /** The result, which others may hold too, or the {@link ControlException} thrown. */
  JsonNode read(Request request) {
    CompletableFuture<JsonNode> answer = new CompletableFuture<>();
    CompletableFuture<JsonNode> shared;
    synchronized (unasked) {
      shared = unasked.putIfAbsent(request, answer);
    }
    if (shared == null) {
      ask(request, answer);
    }
    try {
      return (shared == null ? answer : shared).join();
    } catch (CompletionException failed) {
      throw failed.getCause() instanceof ControlException refused ? refused : failed;
    }
  }

  private void ask(Request request, CompletableFuture<JsonNode> answer) {
    turn.lock();
    try {
      LockSupport.parkNanos(nextNs - System.nanoTime());
      synchronized (unasked) {
        unasked.remove(request);
      }
      answer.complete(bridge.apply(request));
    } catch (RuntimeException | OutOfMemoryError failure) {
      answer.completeExceptionally(failure);
    } finally {
      nextNs = System.nanoTime() + restNs;
      turn.unlock();
    }
  }
}
