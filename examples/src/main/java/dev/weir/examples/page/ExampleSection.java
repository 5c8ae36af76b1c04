package dev.weir.examples.page;

import dev.weir.api.Result;
import dev.weir.examples.chunks.Experiments;
import dev.weir.examples.chunks.Experiments.Exit;
import dev.weir.examples.chunks.Experiments.Fetches;
import dev.weir.examples.chunks.Experiments.Held;
import dev.weir.examples.chunks.Fetcher;
import dev.weir.examples.chunks.Relay;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The part of the page that is about the example protocol. */
final class ExampleSection {
  private static final int CHUNKS = 10;
  private static final int LOSSY_TRIALS = 200;

  private ExampleSection() {}

  /** Its main figures, to stand beside those of the scenarios. */
  static String glance() {
    Duration later = Experiments.LEAVES_AT.multipliedBy(2);
    return """

    | [The example protocol](#example-pulling-a-file-across-relays) | Result |
    |---|---|
    """
        + row(
            CHUNKS + " chunks across three hops, without and with pushing",
            each(
                Stream.of(0, Relay.MAX_PUSH)
                    .map(push -> time(Experiments.fetch(CHUNKS, push, 0, 1).times().get(0)))))
        + row(
            "Requests left %s after a fetcher vanishes, cancels or loses its link"
                .formatted(time(Experiments.LEAVES_AT)),
            each(Stream.of(Exit.values()).map(exit -> Experiments.leave(exit, later).requests())))
        + row(
            "Nodes that a request reaches with depth 8 and 255",
            each(Stream.of(8, 255).map(depth -> Experiments.forge(depth).counter("nodes asked"))));
  }

  static String markdown() {
    return """

    ## Example: pulling a file across relays

    A request for a chunk spreads outward and leaves a trail in each relay. The chunk comes back
    along the trail, and is cached on the way. A fetcher asks for the first chunk, learns from it
    how many there are, keeps %s on their way, and asks again after %s.
    """
            .formatted(Fetcher.WINDOW, time(Fetcher.RETRY))
        + fetching()
        + leaving()
        + pushing()
        + forging();
  }

  private static String fetching() {
    Fetches plain = Experiments.fetch(CHUNKS, 0, 0, 1);
    Fetches twice = Experiments.fetchTwice(CHUNKS);
    Fetches lossy = Experiments.fetch(CHUNKS, 0, 5, LOSSY_TRIALS);
    List<Duration> times = lossy.times().stream().sorted().toList();
    return """

    ### A file across three hops

    %s
    A file of %s chunks, over links of 10ms. It is intact when every byte is the source's.

    | Fetch | Intact | Time | Requests | Chunk frames |
    |---|---|---|---|---|
    """
            .formatted(diagram(plain.result()), CHUNKS)
        + row(
            "From the source",
            plain.times().size() + " of 1",
            time(plain.times().get(0)),
            requests(plain.result()),
            chunkFrames(plain.result()))
        + row(
            "Then by a neighbour of relay1, from its cache",
            (twice.times().size() - 1) + " of 1",
            time(twice.times().get(1)),
            requests(twice.result()) - requests(plain.result()),
            chunkFrames(twice.result()) - chunkFrames(plain.result()))
        + row(
            "From the source at 5% loss on each link, " + LOSSY_TRIALS + " trials",
            times.size() + " of " + LOSSY_TRIALS,
            "median " + time(times.get((times.size() - 1) / 2)),
            requests(lossy.result()),
            chunkFrames(lossy.result()));
  }

  private static String leaving() {
    List<Duration> times =
        Stream.of(499, 500, 510, 520, 5000, 5200).map(Duration::ofMillis).toList();
    StringBuilder text =
        new StringBuilder(
            """

            ### What a fetcher leaves in the relays

            The source has only the first two chunks of ten, so the fetcher's other requests wait in
            both relays. It leaves at %s. Relays forget a request after %s. The table counts the
            requests that the two hold at each time, and the chunks in their caches at the last.

            | The fetcher | %s | Chunks cached |
            |---|%s---|
            """
                .formatted(
                    time(Experiments.LEAVES_AT),
                    time(Relay.REQUEST_LIFE),
                    times.stream().map(ExampleSection::time).collect(Collectors.joining(" | ")),
                    "---|".repeat(times.size())));
    for (Exit exit : Exit.values()) {
      List<Held> held = times.stream().map(at -> Experiments.leave(exit, at)).toList();
      List<Object> cells = new ArrayList<>();
      cells.add(exit.name().toLowerCase(Locale.ROOT).replace('_', ' '));
      held.forEach(each -> cells.add(each.requests()));
      cells.add(held.get(held.size() - 1).chunks());
      text.append(row(cells.toArray()));
    }
    return text.toString();
  }

  private static String pushing() {
    StringBuilder text =
        new StringBuilder(
            """

            ### What pushing saves and wastes

            With a push budget, whoever has the first chunk sends that many more unasked. That saves
            requests and round trips for a fetcher that wants them all. The last column is the price
            when it cancels on seeing the first chunk: frames that carried chunks it never wanted.

            | Chunks | Push budget | Time | Time saved | Requests | Requests saved | Chunk frames | Wasted on a cancel |
            |---|---|---|---|---|---|---|---|
            """);
    for (int chunks : List.of(2, CHUNKS)) {
      Fetches pulled = Experiments.fetch(chunks, 0, 0, 1);
      long needed = chunkFrames(Experiments.peek(chunks, 0));
      for (int push : List.of(0, Relay.MAX_PUSH)) {
        Fetches pushed = Experiments.fetch(chunks, push, 0, 1);
        text.append(
            row(
                chunks,
                push,
                time(pushed.times().get(0)),
                time(pulled.times().get(0).minus(pushed.times().get(0))),
                requests(pushed.result()),
                requests(pulled.result()) - requests(pushed.result()),
                chunkFrames(pushed.result()),
                chunkFrames(Experiments.peek(chunks, push)) - needed));
      }
    }
    return text.toString();
  }

  private static String forging() {
    StringBuilder text =
        new StringBuilder(
            """

            ### A forged depth

            %s
            n1 asks for a file that nobody has. Each relay clamps a request's depth to %s before it
            counts itself, so claiming more gains nothing.

            | Depth claimed | Nodes reached | Frames sent |
            |---|---|---|
            """
                .formatted(diagram(Experiments.forge(1)), Relay.MAX_DEPTH));
    for (int depth : List.of(3, 8, 255)) {
      Result result = Experiments.forge(depth);
      text.append(row(depth, result.counter("nodes asked"), result.frames().sent()));
    }
    return text.toString();
  }

  private static long requests(Result result) {
    return result.counter("requests");
  }

  private static long chunkFrames(Result result) {
    return result.counter("chunk frames");
  }

  private static String diagram(Result result) {
    return "```mermaid\n" + result.setup().mermaid() + "```\n";
  }

  private static String time(Duration time) {
    long millis = time.toMillis();
    return millis > 0 && millis % 1000 == 0 ? millis / 1000 + "s" : millis + "ms";
  }

  private static String each(Stream<?> values) {
    return values.map(String::valueOf).collect(Collectors.joining(", "));
  }

  private static String row(Object... cells) {
    return Stream.of(cells).map(String::valueOf).collect(Collectors.joining(" | ", "| ", " |\n"));
  }
}
