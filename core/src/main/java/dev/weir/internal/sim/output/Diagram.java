package dev.weir.internal.sim.output;

import dev.weir.internal.profile.Hop;
import dev.weir.internal.profile.link.LinkSettings;
import dev.weir.internal.profile.write.LinkWriter;
import dev.weir.internal.sim.topology.Graph;
import dev.weir.internal.text.Words;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/** A graph in Mermaid. Links carry their settings as labels, unless all have the same. */
public final class Diagram {
  private static final int MOST_NODES = 24;
  private static final int MOST_LINKS = 48;
  private static final Pattern MARKUP = Pattern.compile("[\"#&<>`|]");

  private final Graph graph;
  private final boolean uniform;

  public Diagram(Graph graph) {
    this.graph = graph;
    Hop first = graph.links().get(0).hop();
    uniform = graph.links().stream().allMatch(link -> link.hop().equals(first));
  }

  /** The settings of every link, or nothing when they differ. */
  public String commonKeys() {
    return uniform ? String.join("; ", keys(graph.links().get(0).hop())) : "";
  }

  /** The diagram's lines, or nothing when it would be too large to read. */
  public String mermaid() {
    if (graph.nodes().size() > MOST_NODES || graph.links().size() > MOST_LINKS) {
      return "";
    }
    StringBuilder text = new StringBuilder("graph LR\n");
    boolean[] drawn = new boolean[graph.nodes().size()];
    for (Graph.Edge link : graph.links()) {
      List<String> keys = uniform ? List.of() : keys(link.hop());
      String label = String.join("<br>", keys.stream().map(Diagram::escape).toList());
      text.append("  ").append(node(link.first(), drawn));
      text.append(keys.isEmpty() ? " --- " : " ---|\"" + label + "\"| ");
      text.append(node(link.second(), drawn)).append('\n');
    }
    for (int node = 0; node < drawn.length; node++) {
      if (!drawn[node]) {
        text.append("  ").append(node(node, drawn)).append('\n');
      }
    }
    return text.toString();
  }

  // Names such as 'end' are keywords in Mermaid, so they stand only in labels.
  private String node(int node, boolean[] drawn) {
    String label = drawn[node] ? "" : "[\"" + graph.name(node) + "\"]";
    drawn[node] = true;
    return "v" + node + label;
  }

  private static List<String> keys(Hop hop) {
    List<String> keys = new ArrayList<>();
    if (hop.up().equals(hop.down())) {
      add(keys, "", hop.up());
    } else {
      add(keys, "up ", hop.up());
      add(keys, "down ", hop.down());
    }
    if (!hop.events().isEmpty()) {
      keys.add(Words.count(hop.events().size(), "event"));
    }
    return keys;
  }

  private static void add(List<String> keys, String direction, LinkSettings link) {
    LinkWriter.AS_NAMED
        .keys(link)
        .forEach((key, value) -> keys.add(direction + key + " " + LinkWriter.inline(value)));
  }

  private static String escape(String text) {
    return MARKUP.matcher(text).replaceAll(mark -> "#" + (int) mark.group().charAt(0) + ";");
  }
}
