package dev.weir.internal.web;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.IntNode;
import dev.weir.internal.control.protocol.Request;
import java.time.Duration;
import java.util.Collections;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

/** What many readers cost the bridge. */
class SharedReadsTest {
  @Test
  void twentyReadersShareAnswersAndNoneGetsAnOldOne() throws Exception {
    AtomicInteger asked = new AtomicInteger();
    SharedReads reads =
        new SharedReads(
            request -> IntNode.valueOf(asked.incrementAndGet()), Duration.ofMillis(100));
    Callable<Boolean> reader =
        () -> {
          boolean fresh = true;
          for (int round = 0; round < 5; round++) {
            int before = asked.get();
            fresh &= reads.read(new Request.Status()).intValue() > before;
          }
          return fresh;
        };
    ExecutorService readers = Executors.newFixedThreadPool(20);

    for (Future<Boolean> fresh : readers.invokeAll(Collections.nCopies(20, reader))) {
      assertThat(fresh.get()).isTrue();
    }
    readers.shutdown();

    assertThat(asked.get()).as("for 100 reads").isBetween(5, 30);
  }
}
