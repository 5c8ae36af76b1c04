package dev.weir.internal.fuzz;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** What Jazzer calls, in a JVM and a folder of the target's own. */
public final class Entry {
  private static Target target;

  private Entry() {}

  /** Takes the target's name. Its seeds load its classes before the fuzzer's clock starts. */
  public static void fuzzerInitialize(String[] names) throws IOException {
    target = Target.named(names[0]);
    int count = 0;
    for (byte[] seed : target.seeds()) {
      Files.write(Path.of("corpus", "seed-" + ++count), seed);
      target.feed(seed);
    }
  }

  /** Throws when the input shows a fault. */
  public static void fuzzerTestOneInput(byte[] input) {
    target.feed(input);
  }
}
