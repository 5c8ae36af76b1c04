package dev.weir.benchmarks.harness;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/**
 * How this run measures, and on what.
 *
 * @param rounds how often each contender runs
 * @param quick whether windows are only long enough to show that a case works
 * @param cpus those that may be used: the first for the endpoints, the last for the forwarder
 */
public record Bench(Path root, int rounds, boolean quick, List<Integer> cpus) {
  public int endpointCpu() {
    return cpus.get(0);
  }

  public int forwarderCpu() {
    return cpus.get(cpus.size() - 1);
  }

  /** Runs the contenders in turn, every other round backwards so that drift favours none. */
  public void interleave(Runnable... contenders) {
    for (int round = 0; round < rounds; round++) {
      for (int turn = 0; turn < contenders.length; turn++) {
        contenders[round % 2 == 0 ? turn : contenders.length - 1 - turn].run();
        System.err.print('.');
      }
    }
  }

  /** A window's length in this run. */
  public int millis(int usual) {
    return quick ? usual / 4 : usual;
  }

  /** A program of the checkout, free to use every CPU; all else inherits the endpoints' one. */
  public List<String> unpinned(String program, String... arguments) {
    String all = String.join(",", cpus.stream().map(String::valueOf).toList());
    return words(List.of("taskset", "-c", all, root.resolve(program).toString()), arguments);
  }

  /** A program of {@code benchmarks/native}. */
  public String endpoint(String name) {
    return root.resolve("benchmarks/target/native").resolve(name).toString();
  }

  /** A command with more words. */
  public static List<String> words(List<String> command, String... more) {
    return new ArrayList<>(Stream.concat(command.stream(), Stream.of(more)).toList());
  }

  /** Sleeps, if the time is positive. */
  public static void sleepNs(long ns) {
    try {
      TimeUnit.NANOSECONDS.sleep(ns);
    } catch (InterruptedException interrupted) {
      Thread.currentThread().interrupt();
      throw new IllegalStateException("interrupted", interrupted);
    }
  }

  /** Fails the case unless something holds. */
  public static void require(boolean holds, String otherwise) {
    if (!holds) {
      throw new IllegalStateException(otherwise);
    }
  }
}
