package dev.weir.examples.chunks;

import dev.weir.api.Link;
import dev.weir.api.Node;
import dev.weir.api.Packet;
import dev.weir.api.Protocol;
import dev.weir.api.Timer;
import dev.weir.examples.chunks.Pdu.Cancel;
import dev.weir.examples.chunks.Pdu.Chunk;
import dev.weir.examples.chunks.Pdu.Want;
import java.time.Duration;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Answers requests from its store, and passes on the others. It trusts nothing in a request: depth
 * and push are clamped, and its table of requests has a size and a time limit.
 */
public final class Relay implements Protocol {
  public static final int MAX_DEPTH = 8;
  public static final int MAX_PUSH = 4;
  public static final int MAX_REQUESTS = 256;
  public static final Duration REQUEST_LIFE = Duration.ofSeconds(5);

  /** A step of a trail: who asked, and which chunks may still go back to them. */
  private record Request(Want want, Link from, BitSet owed, Timer expiry) {}

  private final Node node;
  private final ChunkStore store = new ChunkStore();
  private final Map<Long, Request> requests = new LinkedHashMap<>();
  private boolean asked;

  public Relay(Node node) {
    this.node = node;
  }

  public ChunkStore store() {
    return store;
  }

  /** How many requests it is keeping. */
  public int pending() {
    return requests.size();
  }

  @Override
  public void onReceive(Packet packet) {
    Pdu pdu =
        (packet.corrupted() ? Optional.<Pdu>empty() : Pdu.decode(packet.bytes())).orElse(null);
    if (pdu instanceof Want want) {
      onWant(want, packet.link());
    } else if (pdu instanceof Chunk chunk) {
      onChunk(chunk);
    } else if (pdu instanceof Cancel cancel) {
      Request request = requests.get(cancel.id());
      if (request != null && request.from() == packet.link()) {
        cancel(request);
      }
    } else {
      node.discard("malformed");
    }
  }

  /** Nothing can go back over a dead link, so its requests are cancelled for whoever made them. */
  @Override
  public void onLinkDown(Link link) {
    requests.values().stream().filter(each -> each.from() == link).toList().forEach(this::cancel);
  }

  private void onWant(Want heard, Link from) {
    if (!asked) {
      asked = true;
      node.count("nodes asked", 1);
    }
    int depthLeft = Math.min(heard.depth(), MAX_DEPTH) - 1;
    int push = Math.min(heard.push(), MAX_PUSH);
    Want want = new Want(heard.id(), heard.file(), heard.index(), depthLeft, push);
    if (requests.containsKey(want.id())) {
      node.discard("looped");
    } else if (store.find(want.file(), want.index()) != null) {
      answer(want, from);
    } else if (depthLeft <= 0 || node.links().size() == 1) {
      node.discard("not found");
    } else if (requests.size() == MAX_REQUESTS) {
      node.discard("table full");
    } else {
      BitSet owed = new BitSet();
      owed.set(want.index(), want.index() + push + 1);
      Timer expiry = node.after(REQUEST_LIFE, () -> requests.remove(want.id()));
      requests.put(want.id(), new Request(want, from, owed, expiry));
      spread(want, from);
    }
  }

  private void answer(Want want, Link to) {
    for (int index = want.index(); index <= want.index() + want.push(); index++) {
      Chunk chunk = store.find(want.file(), index);
      if (chunk != null) {
        send(chunk, to);
      }
    }
  }

  private void onChunk(Chunk chunk) {
    Set<Link> askers = new LinkedHashSet<>();
    for (Request request : List.copyOf(requests.values())) {
      BitSet owed = request.owed();
      if (request.want().file() == chunk.file() && owed.get(chunk.index())) {
        askers.add(request.from());
        owed.clear(chunk.index());
        if (owed.previousSetBit(chunk.total() - 1) < 0) {
          forget(request);
        }
      }
    }
    // Only what was asked for is cached, or anyone could fill the cache.
    if (askers.isEmpty()) {
      node.discard("unwanted");
    } else {
      store.cache(chunk);
      askers.forEach(link -> send(chunk, link));
    }
  }

  private void cancel(Request request) {
    forget(request);
    spread(new Cancel(request.want().id()), request.from());
  }

  private void forget(Request request) {
    request.expiry().cancel();
    requests.remove(request.want().id());
  }

  private void spread(Pdu pdu, Link except) {
    for (Link link : node.links()) {
      if (link != except && link.isUp()) {
        link.send(pdu.encode());
      }
    }
  }

  private void send(Chunk chunk, Link to) {
    node.count("chunk frames", 1);
    to.send(chunk.encode());
  }
}
