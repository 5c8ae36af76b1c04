package dev.weir.internal.fuzz;

import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

/**
 * What Jazzer calls, in a JVM of its own. Starting one takes longer than a short run, so several
 * targets can share it: the first byte of an input says which gets the rest.
 */
public final class Entry {
  private static List<Target> targets;
  private static long[] inputs;

  private Entry() {}

  /** Takes the targets' names, and loads their classes before the fuzzer's clock starts. */
  public static void fuzzerInitialize(String[] names) {
    targets = Stream.of(names).map(Target::named).toList();
    inputs = new long[targets.size()];
    targets.forEach(target -> target.seeds().forEach(target::feed));
  }

  /** Throws when the input shows a fault. */
  public static void fuzzerTestOneInput(byte[] input) {
    if (input.length > 0) {
      int index = (input[0] & 0xff) % targets.size();
      inputs[index]++;
      targets.get(index).feed(Arrays.copyOfRange(input, 1, input.length));
    }
  }

  /** Says how many inputs each target got. */
  public static void fuzzerTearDown() {
    for (int index = 0; index < inputs.length; index++) {
      System.err.println("inputs of " + targets.get(index) + ": " + inputs[index]);
    }
  }
}
