package dev.weir.internal.linux;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;

/** Reads the small files of /proc and /sys, any of which a container may hide. */
public final class KernelFiles {
  private KernelFiles() {}

  /** A file's text without the space around it. */
  public static Optional<String> text(Path file) {
    try {
      return Optional.of(Files.readString(file, StandardCharsets.ISO_8859_1).strip());
    } catch (IOException hidden) {
      return Optional.empty();
    }
  }

  /** The first word after {@code label} at the start of a line, as in /proc/meminfo. */
  public static Optional<String> field(Path file, String label) {
    return text(file).stream()
        .flatMap(String::lines)
        .filter(line -> line.startsWith(label))
        .map(line -> line.substring(label.length()).strip().split("\\s+", 2)[0])
        .findFirst();
  }
}
