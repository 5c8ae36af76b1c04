package dev.weir.internal.web;

import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;

/**
 * Gives each request a thread, so that a stalled client holds up nobody, and takes the thread back
 * from a client that keeps it waiting: an interrupt closes the channel that a thread is blocked on.
 */
final class Workers implements Executor, AutoCloseable {
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor();
  private final Map<Thread, Long> waitingSinceNs = new ConcurrentHashMap<>();
  private final long patienceNs;

  @SuppressWarnings("FutureReturnValueIgnored")
  Workers(Duration patience) {
    patienceNs = patience.toNanos();
    timer.scheduleWithFixedDelay(this::sweep, patienceNs, patienceNs / 10, TimeUnit.NANOSECONDS);
  }

  @Override
  public void execute(Runnable exchange) {
    threads.execute(
        () -> {
          awaitClient();
          try {
            exchange.run();
          } finally {
            stopWaiting();
          }
        });
  }

  /** From now, this thread's client has a limited time for its next step. */
  void awaitClient() {
    waitingSinceNs.put(Thread.currentThread(), System.nanoTime());
  }

  /** This thread has work of its own, which may take as long as it needs. */
  void stopWaiting() {
    waitingSinceNs.remove(Thread.currentThread());
  }

  @Override
  public void close() {
    timer.shutdownNow();
    threads.shutdownNow();
  }

  private void sweep() {
    for (Thread thread : waitingSinceNs.keySet()) {
      // Under the entry's lock, so that the thread cannot have gone on to another request.
      waitingSinceNs.computeIfPresent(
          thread,
          (waiting, sinceNs) -> {
            if (System.nanoTime() - sinceNs > patienceNs) {
              waiting.interrupt();
            }
            return sinceNs;
          });
    }
  }
}
