package dev.weir.internal.fuzz;

import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/**
 * What Jazzer calls, in a JVM and a folder of its own. Starting one takes longer than a short run,
 * so several targets can share it: the first byte of an input says which gets the rest. A target
 * that has had its seconds of CPU time is passed over, so that the slow ones do not hold up a run.
 */
public final class Entry {
  /** What a target gets however slow the machine is. */
  private static final int LEAST_INPUTS = 50;

  private static final ThreadMXBean THREADS = ManagementFactory.getThreadMXBean();

  private static List<Target> targets;
  private static long[] inputs;
  private static long[] leftNs;

  private Entry() {}

  /** Takes the seconds for each, then their names. Seeds load classes before the clock starts. */
  public static void fuzzerInitialize(String[] arguments) throws IOException {
    targets = Stream.of(arguments).skip(1).map(Target::named).toList();
    inputs = new long[targets.size()];
    leftNs = new long[targets.size()];
    Arrays.fill(leftNs, TimeUnit.SECONDS.toNanos(Long.parseLong(arguments[0])));
    int count = 0;
    for (Target target : targets) {
      for (byte[] seed : target.seeds()) {
        ByteBuffer input = ByteBuffer.allocate(1 + seed.length).put((byte) targets.indexOf(target));
        Files.write(Path.of("corpus", "seed-" + count++), input.put(seed).array());
        target.feed(seed);
      }
    }
  }

  /** Throws when the input shows a fault. */
  public static void fuzzerTestOneInput(byte[] input) {
    int index = input.length == 0 ? -1 : (input[0] & 0xff) % targets.size();
    if (index >= 0 && (leftNs[index] > 0 || inputs[index] < LEAST_INPUTS)) {
      long startNs = THREADS.getCurrentThreadCpuTime();
      targets.get(index).feed(Arrays.copyOfRange(input, 1, input.length));
      leftNs[index] -= THREADS.getCurrentThreadCpuTime() - startNs;
      inputs[index]++;
    }
  }

  /** Says how many inputs each target got. */
  public static void fuzzerTearDown() {
    for (int index = 0; index < inputs.length; index++) {
      System.err.println("inputs of " + targets.get(index) + ": " + inputs[index]);
    }
  }
}
