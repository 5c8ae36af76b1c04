package dev.weir.examples.chunks;

import dev.weir.api.Node;
import dev.weir.api.Protocol;
import dev.weir.api.Result;
import dev.weir.api.Simulation;
import dev.weir.examples.chunks.Pdu.Want;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.Consumer;

/** The questions that are put to the protocol, each as one simulation. */
public final class Experiments {
  /** When a fetcher leaves, in {@link #leave}. */
  public static final Duration LEAVES_AT = Duration.ofMillis(500);

  private static final int FILE = 7;
  private static final String THREE_HOPS =
      """
      defaults: {delay: 10ms, loss: %s%%}
      links:
        - line: [fetcher, relay1, relay2, source]
      """;

  /** How a fetcher goes away. */
  public enum Exit {
    VANISHES,
    CANCELS,
    LOSES_ITS_LINK
  }

  /** The trials' result, and how long each fetch took that ended with the right bytes, in order. */
  public record Fetches(Result result, List<Duration> times) {}

  /** What all relays together hold at some time. */
  public record Held(int requests, int chunks) {}

  private Experiments() {}

  /** Fetches a file across three hops of 10 ms. */
  public static Fetches fetch(int chunks, int push, int lossPercent, int trials) {
    Simulation simulation = Simulation.parse(THREE_HOPS.formatted(lossPercent)).trials(trials);
    return fetch(simulation, content(chunks), push, Fetcher::start);
  }

  /** As {@link #fetch}, by a fetcher that cancels once it has seen the first chunk. */
  public static Result peek(int chunks, int push) {
    Simulation simulation = Simulation.parse(THREE_HOPS.formatted(0));
    return fetch(simulation, content(chunks), push, Fetcher::peek).result();
  }

  /** As {@link #fetch}, and a second later again by a latecomer who is next to the first relay. */
  public static Fetches fetchTwice(int chunks) {
    String topology = THREE_HOPS.formatted(0) + "  - line: [latecomer, relay1]\n";
    return fetch(Simulation.parse(topology), content(chunks), 0, Fetcher::start);
  }

  /**
   * What the relays hold at a time, when the source has only two chunks of ten and the fetcher
   * leaves while it waits for the others.
   */
  public static Held leave(Exit exit, Duration at) {
    String topology = THREE_HOPS.formatted(0) + "duration: " + at.toMillis() + "ms\n";
    if (exit == Exit.LOSES_ITS_LINK && at.compareTo(LEAVES_AT) >= 0) {
      topology += "failures: [{link: [fetcher, relay1], at: " + LEAVES_AT.toMillis() + "ms}]\n";
    }
    List<Relay> relays = new ArrayList<>();
    Simulation.parse(topology)
        .protocol(
            node -> node.name().equals("fetcher") ? leaver(node, exit) : partial(node, relays))
        .run();
    return new Held(
        relays.stream().mapToInt(Relay::pending).sum(),
        relays.stream().mapToInt(relay -> relay.store().cached()).sum());
  }

  /** The first of a line of 24 nodes sends one request of any depth, for a file that none has. */
  public static Result forge(int depth) {
    return Simulation.parse("links: [{line: 24, delay: 10ms}]")
        .protocol(
            node -> {
              if (node.name().equals("n1")) {
                byte[] forged = new Want(1, FILE, 0, depth, 0).encode();
                node.after(Duration.ZERO, () -> node.link("n2").send(forged));
              }
              return new Relay(node);
            })
        .run();
  }

  private static Fetches fetch(
      Simulation simulation, byte[] content, int push, Consumer<Fetcher> begin) {
    List<Fetcher> fetchers = new ArrayList<>();
    Result result =
        simulation
            .protocol(
                node -> {
                  boolean late = node.name().equals("latecomer");
                  if (!late && !node.name().equals("fetcher")) {
                    return relay(node, content, Integer.MAX_VALUE);
                  }
                  Fetcher fetcher = new Fetcher(node, FILE, push);
                  node.after(Duration.ofSeconds(late ? 1 : 0), () -> begin.accept(fetcher));
                  fetchers.add(fetcher);
                  return fetcher;
                })
            .run();
    List<Duration> times =
        fetchers.stream()
            .filter(fetcher -> Arrays.equals(fetcher.content().orElse(null), content))
            .map(Fetcher::took)
            .toList();
    return new Fetches(result, times);
  }

  private static Protocol leaver(Node node, Exit exit) {
    Fetcher fetcher = new Fetcher(node, FILE, 0);
    node.after(Duration.ZERO, fetcher::start);
    if (exit != Exit.LOSES_ITS_LINK) {
      node.after(LEAVES_AT, exit == Exit.CANCELS ? fetcher::cancel : fetcher::vanish);
    }
    return fetcher;
  }

  private static Protocol partial(Node node, List<Relay> relays) {
    Relay relay = relay(node, content(10), 2);
    relays.add(relay);
    return relay;
  }

  /** A relay, which at the source publishes the first chunks of a file. */
  private static Relay relay(Node node, byte[] content, int chunks) {
    Relay relay = new Relay(node);
    if (node.name().equals("source")) {
      ChunkStore.cut(FILE, content).stream().limit(chunks).forEach(relay.store()::publish);
    }
    return relay;
  }

  private static byte[] content(int chunks) {
    byte[] content = new byte[chunks * ChunkStore.CHUNK_BYTES];
    new Random(chunks).nextBytes(content);
    return content;
  }
}
