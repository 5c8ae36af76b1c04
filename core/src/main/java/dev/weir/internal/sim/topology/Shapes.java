package dev.weir.internal.sim.topology;

import dev.weir.internal.engine.model.Draws;
import dev.weir.internal.profile.read.yaml.Fields;
import dev.weir.internal.profile.read.yaml.YamlNode;
import dev.weir.internal.text.Units;
import dev.weir.internal.text.Words;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;

/** Reads which nodes an entry of {@code links} joins: two, a line, a star or a random graph. */
final class Shapes {
  static final List<String> KEYS = List.of("between", "line", "star", "random");

  private static final String PREFIX = "n";

  /** A node's name, which may not be known yet, and where it was written. */
  record End(String name, YamlNode place) {}

  /** The ends of one link. */
  record Pair(End first, End second) {}

  private final NodeNames names;
  private final boolean listed;

  /**
   * Shapes that add their nodes to {@code names}.
   *
   * @param listed whether the topology lists its nodes, so that a name outside it is a mistake
   */
  Shapes(NodeNames names, boolean listed) {
    this.names = names;
    this.listed = listed;
  }

  List<Pair> read(Fields entry) {
    List<String> given = KEYS.stream().filter(entry::has).toList();
    if (given.size() != 1) {
      throw entry
          .node()
          .error("an entry has one of between, line, star and random, such as 'between: [a, b]'");
    }
    YamlNode shape = entry.get(given.get(0));
    return switch (given.get(0)) {
      case "between" -> List.of(pair(shape));
      case "line" -> line(shape);
      case "star" -> star(shape);
      default -> random(shape.fields("a random graph", "nodes", "links", "prefix", "seed"));
    };
  }

  /** The two names in a list. */
  static Pair pair(YamlNode list) {
    if (!list.isList() || list.items().size() != 2) {
      throw list.error("give two nodes, such as [a, b]");
    }
    return new Pair(end(list.items().get(0)), end(list.items().get(1)));
  }

  private List<Pair> line(YamlNode shape) {
    List<End> nodes =
        shape.isMapping()
            ? group(shape.fields("a line", "nodes", "prefix"), "nodes", 2)
            : group(shape, PREFIX, 2);
    return IntStream.range(1, nodes.size())
        .mapToObj(place -> new Pair(nodes.get(place - 1), nodes.get(place)))
        .toList();
  }

  private List<Pair> star(YamlNode shape) {
    Fields fields = shape.isMapping() ? shape.fields("a star", "hub", "leaves", "prefix") : null;
    YamlNode named = fields == null ? null : fields.find("hub");
    End hub = named == null ? made("hub", shape) : named(named);
    List<End> leaves = fields == null ? group(shape, PREFIX, 1) : group(fields, "leaves", 1);
    return leaves.stream().map(leaf -> new Pair(hub, leaf)).toList();
  }

  // A random tree, which keeps the graph in one piece, and then links between random pairs.
  private List<Pair> random(Fields fields) {
    List<End> nodes = group(fields, "nodes", 2);
    int size = nodes.size();
    int most = (int) Math.min((long) size * (size - 1) / 2, SimLimits.LINKS);
    int count = SimLimits.count(fields.get("links"), size - 1, most);
    long key = Draws.key(fields.parse("seed", Units::count, 1L), "graph");
    List<Pair> pairs = new ArrayList<>();
    Set<Long> taken = new HashSet<>();
    for (long attempt = 0; pairs.size() < count; attempt++) {
      long draw = Draws.key(key, attempt);
      boolean inTree = pairs.size() < size - 1;
      int one = inTree ? pairs.size() + 1 : (int) Draws.below(draw, size);
      int other = (int) Draws.below(Draws.again(draw), inTree ? one : size);
      int low = Math.min(one, other);
      int high = Math.max(one, other);
      if (low != high && taken.add((long) low * size + high)) {
        pairs.add(new Pair(nodes.get(low), nodes.get(high)));
      }
    }
    return pairs;
  }

  private List<End> group(Fields fields, String key, int least) {
    if (fields.get(key).isList()) {
      fields.refuse("it has no effect on nodes that are named; remove it", "prefix");
    }
    return group(fields.get(key), fields.read("prefix", YamlNode::text, PREFIX), least);
  }

  private List<End> group(YamlNode nodes, String prefix, int least) {
    if (!nodes.isList()) {
      return IntStream.rangeClosed(1, SimLimits.count(nodes, least, SimLimits.NODES))
          .mapToObj(number -> made(prefix + number, nodes))
          .toList();
    } else if (nodes.items().size() < least) {
      throw nodes.error("name at least " + Words.count(least, "node"));
    }
    return nodes.items().stream().map(this::named).toList();
  }

  private End named(YamlNode name) {
    return listed ? end(name) : made(name.text(), name);
  }

  private End made(String name, YamlNode place) {
    names.add(name, place);
    return new End(name, place);
  }

  private static End end(YamlNode name) {
    return new End(name.text(), name);
  }
}
