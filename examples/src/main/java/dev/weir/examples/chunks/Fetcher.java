package dev.weir.examples.chunks;

import dev.weir.api.Link;
import dev.weir.api.Node;
import dev.weir.api.Packet;
import dev.weir.api.Protocol;
import dev.weir.api.Timer;
import dev.weir.examples.chunks.Pdu.Cancel;
import dev.weir.examples.chunks.Pdu.Chunk;
import dev.weir.examples.chunks.Pdu.Want;
import java.io.ByteArrayOutputStream;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/**
 * Pulls one file. It asks for the first chunk, which says how many there are, and then keeps a
 * window of them on their way. A request that gets no answer is cancelled and made again.
 */
public final class Fetcher implements Protocol {
  public static final int WINDOW = 4;
  public static final int ATTEMPTS = 16;
  public static final Duration RETRY = Duration.ofSeconds(1);

  /** A chunk that is on its way, and the request that it is coming by. */
  private record Awaited(long id, Timer retry) {}

  private final Node node;
  private final int file;
  private final int push;
  private final Map<Integer, Awaited> awaited = new TreeMap<>();
  private final Map<Integer, byte[]> chunks = new TreeMap<>();
  private int total;
  private int next;
  private int most = Integer.MAX_VALUE;
  private Duration started = Duration.ZERO;
  private Duration took = Duration.ZERO;

  /**
   * A fetcher that waits for {@link #start}.
   *
   * @param push how many chunks may follow the first unasked
   */
  public Fetcher(Node node, int file, int push) {
    this.node = node;
    this.file = file;
    this.push = Math.min(push, Relay.MAX_PUSH);
  }

  /** Begins to fetch the whole file. */
  public void start() {
    started = node.now();
    long id = ask(0, push);
    for (next = 0; next <= push; next++) {
      await(next, id, 1);
    }
  }

  /** Begins to fetch, and cancels on seeing the first chunk. */
  public void peek() {
    most = 1;
    start();
  }

  /** Stops, and takes its requests back. */
  public void cancel() {
    awaited.values().stream().map(Awaited::id).distinct().forEach(id -> send(new Cancel(id)));
    vanish();
  }

  /** Stops without a word, as a crash would. */
  public void vanish() {
    awaited.values().forEach(each -> each.retry().cancel());
    awaited.clear();
  }

  /** The file, once all of it is here. */
  public Optional<byte[]> content() {
    if (total == 0 || chunks.size() < total) {
      return Optional.empty();
    }
    ByteArrayOutputStream content = new ByteArrayOutputStream();
    chunks.values().forEach(content::writeBytes);
    return Optional.of(content.toByteArray());
  }

  /** The time from the start to the latest chunk. */
  public Duration took() {
    return took;
  }

  @Override
  public void onReceive(Packet packet) {
    if (!packet.corrupted()
        && Pdu.decode(packet.bytes()).orElse(null) instanceof Chunk chunk
        && chunk.file() == file
        && awaited.containsKey(chunk.index())) {
      onChunk(chunk);
    } else {
      node.discard("unwanted");
    }
  }

  private void onChunk(Chunk chunk) {
    total = chunk.total();
    took = node.now().minus(started);
    chunks.put(chunk.index(), chunk.data());
    for (int index : List.copyOf(awaited.keySet())) {
      if (index == chunk.index() || index >= total) {
        stopAwaiting(index);
      }
    }
    if (chunks.size() == most) {
      cancel();
      return;
    }
    for (; next < total && awaited.size() < WINDOW; next++) {
      await(next, ask(next, 0), 1);
    }
  }

  private void retry(int index, long id, int attempt) {
    awaited.remove(index);
    if (awaited.values().stream().mapToLong(Awaited::id).noneMatch(other -> other == id)) {
      send(new Cancel(id));
    }
    if (attempt < ATTEMPTS) {
      await(index, ask(index, 0), attempt + 1);
    } else {
      node.count("gave up", 1);
      cancel();
    }
  }

  private long ask(int index, int budget) {
    long id = node.random().nextLong();
    node.count("requests", 1);
    send(new Want(id, file, index, Relay.MAX_DEPTH, budget));
    return id;
  }

  private void await(int index, long id, int attempt) {
    awaited.put(index, new Awaited(id, node.after(RETRY, () -> retry(index, id, attempt))));
  }

  private void stopAwaiting(int index) {
    Optional.ofNullable(awaited.remove(index)).ifPresent(each -> each.retry().cancel());
  }

  private void send(Pdu pdu) {
    node.links().stream().filter(Link::isUp).forEach(link -> link.send(pdu.encode()));
  }
}
