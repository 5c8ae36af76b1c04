package dev.weir.internal.experiment.fit;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.weir.internal.text.Units;
import dev.weir.internal.text.Words;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A profile as it is fitted: its keys, what each rests on, and what the data cannot tell. */
public final class FittedProfile {
  private static final int COMMENT_WIDTH = 100;
  private static final MathContext THREE_FIGURES = new MathContext(3);

  /**
   * Something that was measured.
   *
   * @param low with {@code high}, its 95% interval where it has one
   */
  @JsonInclude(JsonInclude.Include.NON_NULL)
  public record Figure(double value, long samples, @Nullable Double low, @Nullable Double high) {}

  /** What {@code --json} prints. */
  public record Findings(
      String source, Map<String, Figure> figures, List<String> notes, String profile) {}

  /** A key of a link; without a value, only a remark on why it is left out. */
  record Entry(String direction, String key, @Nullable String value, String comment) {}

  private final String source;
  private final List<Entry> entries = new ArrayList<>();
  private final Map<String, Figure> figures = new LinkedHashMap<>();
  private final Set<String> notes = new LinkedHashSet<>();

  FittedProfile(String source) {
    this.source = source;
  }

  void put(String direction, String key, @Nullable String value, String comment) {
    entries.add(new Entry(direction, key, value, comment));
  }

  /** Takes out the keys that a trace stands in for, and keeps what was said of them. */
  void leaveOut(Predicate<Entry> traced) {
    entries.replaceAll(
        entry ->
            entry.value() == null || !traced.test(entry)
                ? entry
                : new Entry(
                    entry.direction(),
                    entry.key(),
                    null,
                    entry.comment()
                        + "\nWithout the trace: "
                        + entry.key()
                        + ": "
                        + entry.value()));
  }

  void figure(String direction, String name, double value, long samples) {
    figure(direction, name, new Figure(value, samples, null, null));
  }

  void figure(String direction, String name, Figure figure) {
    boolean oneWay = direction.equals("up") || direction.equals("down");
    figures.put(oneWay ? direction + "_" + name : name, figure);
  }

  /** Adds something that the data cannot tell. */
  void note(String note) {
    notes.add(note);
  }

  public Findings findings() {
    return new Findings(source, figures, List.copyOf(notes), yaml());
  }

  /** The profile file. */
  public String yaml() {
    StringBuilder file = new StringBuilder();
    comment(file, "", "", "Fitted to " + Words.printable(source) + ".");
    file.append("#\n# What the data cannot tell:\n");
    notes.forEach(note -> comment(file, "", "- ", note));
    file.append("profiles:\n  - name: fitted\n    scope: shared\n");
    for (String direction : List.of("round_trip", "both", "up", "down")) {
      List<Entry> keys = entries.stream().filter(key -> key.direction().equals(direction)).toList();
      if (!keys.isEmpty()) {
        boolean empty = keys.stream().allMatch(entry -> entry.value() == null);
        file.append("    ").append(direction).append(empty ? ": {}\n" : ":\n");
      }
      for (Entry entry : keys) {
        entry.comment().lines().forEach(line -> comment(file, "      ", "", line));
        if (entry.value() != null) {
          file.append("      ").append(entry.key()).append(": ").append(entry.value()).append('\n');
        }
      }
    }
    return file.toString();
  }

  private static void comment(StringBuilder file, String indent, String bullet, String text) {
    StringBuilder line = new StringBuilder(indent + "# " + bullet);
    for (String word : Words.printable(text).split("[\\s\\v]+", -1)) {
      if (line.length() + word.length() > COMMENT_WIDTH) {
        file.append(line.toString().stripTrailing()).append('\n');
        line = new StringBuilder(indent + "# " + " ".repeat(bullet.length()));
      }
      line.append(word).append(' ');
    }
    file.append(line.toString().stripTrailing()).append('\n');
  }

  static String time(double ms) {
    return Units.roundTime(Math.round(ms * 1e6));
  }

  static String roughTime(double ms) {
    return time(rough(ms));
  }

  static String percent(double share) {
    return Units.roundChance(rough(share));
  }

  static double rough(double number) {
    return BigDecimal.valueOf(number).round(THREE_FIGURES).doubleValue();
  }
}
