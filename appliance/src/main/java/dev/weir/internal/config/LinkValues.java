package dev.weir.internal.config;

import dev.weir.internal.profile.Chance;
import dev.weir.internal.profile.Distribution;
import dev.weir.internal.profile.Jitter;
import dev.weir.internal.profile.Mtu;
import dev.weir.internal.profile.Outage;
import dev.weir.internal.profile.Overhead;
import dev.weir.internal.profile.Queue;
import dev.weir.internal.profile.QueueLimit;
import dev.weir.internal.profile.Rate;
import dev.weir.internal.profile.Reorder;
import dev.weir.internal.profile.Slot;
import dev.weir.internal.profile.Trace;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads the value of each link key, short or as a mapping. It parses each named file once. */
final class LinkValues {
  static final List<String> RATE_KEYS = List.of("rate", "trace", "overhead", "burst");
  static final List<Distribution> BUILT_IN =
      List.of(
          Distribution.UNIFORM,
          Distribution.NORMAL,
          Distribution.PARETO,
          Distribution.PARETONORMAL);

  private final NamedFiles files;
  private final Map<String, Trace> traces = new HashMap<>();
  private final Map<String, Distribution> tables = new HashMap<>();

  LinkValues(NamedFiles files) {
    this.files = files;
  }

  Jitter jitter(Node node) {
    if (!node.isMapping()) {
      return Jitter.uniform(node.as(Units::timeNs));
    }
    return jitter(
        node.fields("jitter", "amount", "distribution", "half_life", "correlation", "reorder"));
  }

  private Jitter jitter(Fields fields) {
    return new Jitter(
        fields.get("amount").as(Units::timeNs),
        fields.parse("distribution", this::distribution, Distribution.UNIFORM),
        fields.parse("half_life", Units::timeNs, 0L),
        fields.parse("correlation", Units::chance, 0.0),
        fields.isTrue("reorder"));
  }

  /** A built-in distribution by its name, or a table by its file's. */
  Distribution distribution(String name) {
    for (Distribution known : BUILT_IN) {
      if (known.name().equals(Words.fold(name).replace("_", ""))) {
        return known;
      }
    }
    if (!name.contains(".") && !name.contains("/")) {
      List<String> known = List.of("uniform", "normal", "pareto", "paretonormal", "FILE.dist");
      throw new IllegalArgumentException(
          Words.quote(name) + " is unknown; " + Words.suggest(name, known));
    }
    return tables.computeIfAbsent(name, file -> NumberFiles.table(file, files.text(file)));
  }

  @Nullable Rate rate(Node node) {
    if (!node.isMapping()) {
      return fixedRate(node);
    }
    Fields fields = node.fields("rate", RATE_KEYS);
    if (fields.has("trace") == fields.has("rate")) {
      throw node.error("give either 'rate: 10Mbit' or 'trace: FILE' in this mapping");
    } else if (fields.has("rate")) {
      return fixedRate(fields.get("rate"));
    }
    return fields
        .get("trace")
        .as(
            name ->
                traces.computeIfAbsent(name, file -> NumberFiles.trace(file, files.text(file))));
  }

  private static @Nullable Rate fixedRate(Node node) {
    return node.is("unlimited") ? null : new Rate.Fixed(node.as(Units::bitsPerSecond));
  }

  static Overhead overhead(Node node) {
    if (!node.isMapping()) {
      return new Overhead(signedBytes(node), 0, 0);
    }
    Fields fields = node.fields("overhead", "frame", "cell", "cell_overhead");
    return new Overhead(
        fields.read("frame", LinkValues::signedBytes, 0),
        fields.read("cell", LinkValues::smallBytes, 0),
        fields.read("cell_overhead", LinkValues::smallBytes, 0));
  }

  private static int signedBytes(Node node) {
    return node.asInt(text -> Units.signed(text, Units::plainBytes));
  }

  private static int smallBytes(Node node) {
    return node.asInt(Units::plainBytes);
  }

  private static int frames(Node node) {
    return node.asInt(Units::packets);
  }

  static Queue queue(Node node) {
    if (!node.isMapping()) {
      return Queue.dropTail(queueLimit(node));
    }
    Fields fields = node.fields("a queue", "limit", "discipline", "ecn", "counts");
    return new Queue(
        fields.read("limit", LinkValues::queueLimit, QueueLimit.DEFAULT),
        fields.choice("discipline", Queue.Discipline.DROPTAIL),
        fields.isTrue("ecn"),
        fields.choice("counts", Queue.Counts.WAITING));
  }

  private static QueueLimit queueLimit(Node node) {
    if (node.is("unlimited")) {
      return new QueueLimit.Unlimited();
    }
    Quantity limit =
        node.as(
            text ->
                Quantity.of(
                    text,
                    "a limit such as 100ms, 64kB, 100p, 2bdp or unlimited, or a mapping"
                        + " such as {discipline: codel}"));
    String unit = limit.foldedUnit();
    if (unit.equals("bdp")) {
      return new QueueLimit.Bdp(limit.number().doubleValue());
    } else if (Units.isPackets(unit) || limit.isBareZero()) {
      return new QueueLimit.Packets(frames(node));
    } else if (Units.timeFactor(unit) > 0) {
      return new QueueLimit.Time(node.as(Units::timeNs));
    } else if (Units.sizeFactor(unit) > 0) {
      return new QueueLimit.Bytes(node.as(Units::bytes));
    }
    throw limit.refuseUnit("a time (ms), a size (kB), packets (p) or bdp", "p", "ms", "kB");
  }

  static Chance chance(Node node) {
    return node.isMapping()
        ? chance(node.fields("a chance", "chance", "correlation"))
        : Chance.of(node.as(Units::chance));
  }

  private static Chance chance(Fields fields) {
    return new Chance(
        fields.get("chance").as(Units::chance), fields.parse("correlation", Units::chance, 0.0));
  }

  static Reorder reorder(Node node) {
    if (!node.isMapping()) {
      return new Reorder(chance(node), 1);
    }
    Fields fields = node.fields("reorder", "chance", "gap", "correlation");
    return new Reorder(chance(fields), fields.read("gap", LinkValues::frames, 1));
  }

  Slot slot(Node node) {
    if (!node.isMapping()) {
      long everyNs = node.as(Units::timeNs);
      return new Slot(everyNs, everyNs, null, 0, 0);
    }
    Fields fields = node.fields("a slot", "min", "max", "jitter", "packets", "bytes");
    long minNs = fields.get("min").as(Units::timeNs);
    return new Slot(
        minNs,
        fields.parse("max", Units::timeNs, minNs),
        fields.has("jitter") ? spread(fields.get("jitter")) : null,
        fields.read("packets", LinkValues::frames, 0),
        fields.parse("bytes", Units::plainBytes, 0L));
  }

  private Jitter spread(Node node) {
    return node.isMapping()
        ? jitter(node.fields("a slot's jitter", "amount", "distribution"))
        : jitter(node);
  }

  static Outage outage(Node node) {
    Fields fields = node.fields("an outage", "mean_up", "mean_down");
    return new Outage(
        fields.get("mean_up").as(Units::timeNs), fields.get("mean_down").as(Units::timeNs));
  }

  static Mtu mtu(Node node) {
    if (!node.isMapping()) {
      return Mtu.of(smallBytes(node));
    }
    Fields fields = node.fields("mtu", "size", "oversize", "header", "repair");
    Mtu.Oversize oversize = fields.choice("oversize", Mtu.Oversize.DROP);
    if (oversize != Mtu.Oversize.SPLIT) {
      fields.refuse("it has no effect without 'oversize: split'; add that", "header", "repair");
    }
    return new Mtu(
        smallBytes(fields.get("size")),
        oversize,
        fields.read("header", LinkValues::smallBytes, Mtu.DEFAULT_HEADER),
        fields.read("repair", LinkValues::frames, 0));
  }
}
