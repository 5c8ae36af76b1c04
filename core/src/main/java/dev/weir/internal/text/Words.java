package dev.weir.internal.text;

import java.text.Normalizer;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;

/** The pieces that error messages share. */
public final class Words {
  private static final int LONGEST_QUOTE = 60;
  private static final Pattern BARE_WORD = Pattern.compile("[\\w%./=+-]+");
  private static final Pattern UNPRINTABLE = Pattern.compile("[\\p{Cc}\\p{Cf}]");

  private Words() {}

  /** A word as a shell would take it: in quotes, unless it needs none. */
  public static String shell(String word) {
    return BARE_WORD.matcher(word).matches() ? word : "'" + word.replace("'", "'\\''") + "'";
  }

  /** A user's text in quotes, cut short and with nothing in it that a terminal would act on. */
  public static String quote(String text) {
    String shown = text.length() > LONGEST_QUOTE ? text.substring(0, LONGEST_QUOTE) + "..." : text;
    return "'" + printable(shown) + "'";
  }

  /** A text with each control or invisible character replaced by a question mark. */
  public static String printable(String text) {
    return UNPRINTABLE.matcher(text).replaceAll("?");
  }

  /** "1 frame", "1,200 frames". */
  public static String count(long count, String noun) {
    return String.format(Locale.ROOT, "%,d %s%s", count, noun, count == 1 ? "" : "s");
  }

  /** "a, b or c". */
  public static String either(Collection<String> words) {
    List<String> all = List.copyOf(words);
    int last = all.size() - 1;
    return last < 1
        ? String.join("", all)
        : String.join(", ", all.subList(0, last)) + " or " + all.get(last);
  }

  /** The fix for an unknown word: the known one that is nearly it, or else all of them. */
  public static String suggest(String word, Collection<String> known) {
    return nearest(word, known)
        .map(near -> "did you mean " + near + "?")
        .orElseGet(() -> "use " + either(known));
  }

  /** How an enum's constant is written in files and output. */
  public static String of(Enum<?> constant) {
    return constant.name().toLowerCase(Locale.ROOT);
  }

  /** A name in composed form, so that it keys the same draws whichever system saved it. */
  public static String name(String written) {
    return Normalizer.normalize(written, Normalizer.Form.NFC);
  }

  /** A key or a keyword with letter case, and the choice of hyphen or underscore, taken out. */
  public static String fold(String word) {
    return word.strip().toLowerCase(Locale.ROOT).replace('-', '_').replace(' ', '_');
  }

  private static Optional<String> nearest(String word, Collection<String> known) {
    if (word.length() > LONGEST_QUOTE) {
      return Optional.empty();
    }
    String folded = fold(word);
    return known.stream()
        .filter(other -> distance(folded, fold(other)) <= Math.min(2, other.length() / 3))
        .min(Comparator.comparingInt(other -> distance(folded, fold(other))));
  }

  // Edits between two words, where swapping two neighbours is one.
  private static int distance(String from, String to) {
    int[][] edits = new int[from.length() + 1][to.length() + 1];
    for (int i = 0; i <= from.length(); i++) {
      for (int j = 0; j <= to.length(); j++) {
        if (i == 0 || j == 0) {
          edits[i][j] = i + j;
          continue;
        }
        int change = edits[i - 1][j - 1] + (from.charAt(i - 1) == to.charAt(j - 1) ? 0 : 1);
        edits[i][j] = Math.min(change, Math.min(edits[i - 1][j], edits[i][j - 1]) + 1);
        if (i > 1
            && j > 1
            && from.charAt(i - 1) == to.charAt(j - 2)
            && from.charAt(i - 2) == to.charAt(j - 1)) {
          edits[i][j] = Math.min(edits[i][j], edits[i - 2][j - 2] + 1);
        }
      }
    }
    return edits[from.length()][to.length()];
  }
}
