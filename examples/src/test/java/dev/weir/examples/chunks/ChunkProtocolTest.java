package dev.weir.examples.chunks;

import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.api.Result;
import dev.weir.api.Simulation;
import dev.weir.examples.chunks.Experiments.Exit;
import dev.weir.examples.chunks.Experiments.Fetches;
import dev.weir.examples.chunks.Experiments.Held;
import dev.weir.examples.chunks.Pdu.Chunk;
import dev.weir.examples.chunks.Pdu.Want;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The protocol, tested as any user of the API would test theirs. A round trip takes 60 ms. */
class ChunkProtocolTest {
  // One round trip for the first chunk and those pushed with it, then one for each window of four.
  @ParameterizedTest
  @CsvSource({"1, 4, 60, 1", "2, 0, 120, 2", "2, 4, 60, 1", "10, 0, 240, 10", "10, 4, 180, 6"})
  void aFileCrossesThreeHops(int chunks, int push, int millis, int requests) {
    Fetches fetches = Experiments.fetch(chunks, push, 0, 1);

    assertThat(fetches.times()).containsExactly(ofMillis(millis));
    assertThat(fetches.result().counter("requests")).isEqualTo(requests);
    assertThat(fetches.result().counter("chunk frames")).isEqualTo(3L * chunks);
  }

  @Test
  void retriesBringTheFileThroughLoss() {
    Fetches fetches = Experiments.fetch(10, 4, 5, 100);

    assertThat(fetches.result().frames().dropped().get("loss")).isPositive();
    assertThat(fetches.times()).hasSize(100);
  }

  @Test
  void aSecondFetchIsServedFromTheNearestCache() {
    assertThat(Experiments.fetchTwice(10).times()).containsExactly(ofMillis(240), ofMillis(80));
  }

  @ParameterizedTest
  @CsvSource({"2, 0, 1", "2, 4, 2", "10, 0, 1", "10, 4, 5"})
  void aFetcherThatOnlyLooksGetsWhatWasPushed(int chunks, int push, int sent) {
    assertThat(Experiments.peek(chunks, push).counter("chunk frames")).isEqualTo(3L * sent);
  }

  // A window of four requests waits in each of two relays, which have cached two chunks each.
  @ParameterizedTest
  @CsvSource({
    "VANISHES, 5000, 8",
    "VANISHES, 5200, 0",
    "CANCELS, 509, 8",
    "CANCELS, 510, 4",
    "CANCELS, 520, 0",
    "LOSES_ITS_LINK, 499, 8",
    "LOSES_ITS_LINK, 500, 4",
    "LOSES_ITS_LINK, 510, 0"
  })
  void requestsOutliveOnlyAFetcherThatVanishes(Exit exit, int millis, int requests) {
    assertThat(Experiments.leave(exit, ofMillis(millis))).isEqualTo(new Held(requests, 4));
  }

  @ParameterizedTest
  @CsvSource({"0, 1", "3, 3", "8, 8", "9, 8", "255, 8"})
  void depthIsClamped(int depth, int reached) {
    assertThat(Experiments.forge(depth).counter("nodes asked")).isEqualTo(reached);
  }

  @Test
  void pushIsClamped() {
    Result result = sendToRelays("line: [a, b]", List.of(new Want(1, 1, 0, 8, 255).encode()));

    assertThat(result.counter("chunk frames")).isEqualTo(1 + Relay.MAX_PUSH);
  }

  @Test
  void aRequestDoesNotCircleALoop() {
    Result result =
        sendToRelays("line: [a, b, c, d, b]", List.of(new Want(1, 2, 0, 8, 0).encode()));

    assertThat(result.frames().sent()).isEqualTo(5);
    assertThat(result.discarded()).isEqualTo(Map.of("looped", 2L));
  }

  @Test
  void theTableOfRequestsIsBounded() {
    List<byte[]> requests =
        LongStream.range(0, Relay.MAX_REQUESTS + 10)
            .mapToObj(id -> new Want(id, 2, 0, 8, 0).encode())
            .toList();

    assertThat(sendToRelays("line: [a, b, c]", requests).discarded())
        .containsEntry("table full", 10L);
  }

  @Test
  void nonsenseAndUnaskedChunksAreDiscarded() {
    List<byte[]> packets =
        List.of(new byte[] {9}, new byte[] {1, 0}, new Chunk(2, 0, 1, new byte[1]).encode());

    assertThat(sendToRelays("line: [a, b]", packets).discarded())
        .isEqualTo(Map.of("malformed", 2L, "unwanted", 1L));
  }

  @Test
  void theCacheForgetsWhatWasUsedLongestAgo() {
    ChunkStore store = new ChunkStore();
    for (Chunk chunk : ChunkStore.cut(1, new byte[65 * ChunkStore.CHUNK_BYTES])) {
      store.cache(chunk);
      assertThat(store.find(1, 0)).isNotNull();
    }

    assertThat(store.cached()).isEqualTo(64);
    assertThat(store.find(1, 1)).isNull();
  }

  /** Node a sends packets to b. All are relays, and have the twenty chunks of file 1. */
  private static Result sendToRelays(String shape, List<byte[]> packets) {
    return Simulation.parse("links: [{" + shape + ", delay: 10ms}]")
        .protocol(
            node -> {
              if (node.name().equals("a")) {
                node.after(Duration.ZERO, () -> packets.forEach(node.link("b")::send));
              }
              Relay relay = new Relay(node);
              ChunkStore.cut(1, new byte[20_000]).forEach(relay.store()::publish);
              return relay;
            })
        .run();
  }
}
