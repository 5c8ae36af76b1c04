package dev.weir.benchmarks.harness;

import dev.weir.internal.linux.KernelFiles;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.function.DoubleSupplier;
import java.util.stream.Stream;

/** What {@code /proc} says of the machine and of a process. */
public final class Proc {
  private static final int IDLE = 3;
  private static final int IO_WAIT = 4;
  private static final int STATES = 8;

  private Proc() {}

  /** The hardware, kernel and Java. */
  public static String machine(int cpus) {
    boolean virtual = field("/proc/cpuinfo", "flags").contains("hypervisor");
    String model = field("/proc/cpuinfo", "model name");
    return "%d %s of %s, %.0f GiB, Linux %s, Java %s"
        .formatted(
            cpus,
            virtual ? "vCPUs" : "CPUs",
            model.isEmpty() ? System.getProperty("os.arch") : model,
            mebibytes("/proc/meminfo", "MemTotal:") / 1024,
            System.getProperty("os.version"),
            System.getProperty("java.version"));
  }

  /** A field that a file such as {@code /proc/1/status} gives in kB. */
  public static double mebibytes(String file, String name) {
    return Long.parseLong(KernelFiles.field(Path.of(file), name).orElseThrow()) / 1024.0;
  }

  /** Starts to watch a CPU; the result says what share of the time since then it was busy. */
  public static DoubleSupplier watchCpu(int cpu) {
    long[] before = ticks(cpu);
    return () -> {
      long[] since = ticks(cpu);
      Arrays.setAll(since, state -> since[state] - before[state]);
      return 1 - (double) (since[IDLE] + since[IO_WAIT]) / Arrays.stream(since).sum();
    };
  }

  /** Starts to watch a process; the result says how many cores it has kept busy since then. */
  public static DoubleSupplier watchProcess(long pid) {
    Map<Path, Long> before = threadTimesNs(pid);
    long startNs = System.nanoTime();
    return () -> {
      double usedNs =
          threadTimesNs(pid).entrySet().stream()
              .mapToLong(thread -> thread.getValue() - before.getOrDefault(thread.getKey(), 0L))
              .sum();
      return usedNs / (System.nanoTime() - startNs);
    };
  }

  /** A whole file. */
  public static String read(String file) {
    try {
      return Files.readString(Path.of(file));
    } catch (IOException problem) {
      throw new UncheckedIOException(problem);
    }
  }

  // The process's own total counts in hundredths of a second, too coarse for an idle one.
  private static Map<Path, Long> threadTimesNs(long pid) {
    Map<Path, Long> times = new HashMap<>();
    try (Stream<Path> threads = Files.list(Path.of("/proc/" + pid + "/task"))) {
      for (Path thread : threads.toList()) {
        try {
          times.put(
              thread, Long.valueOf(Files.readString(thread.resolve("schedstat")).split(" ")[0]));
        } catch (IOException problem) {
          if (Files.exists(thread)) {
            throw problem;
          }
        }
      }
    } catch (IOException problem) {
      throw new UncheckedIOException(problem);
    }
    return times;
  }

  private static long[] ticks(int cpu) {
    String[] words = field("/proc/stat", "cpu" + cpu + " ").split(" +");
    return Stream.of(words).limit(STATES).mapToLong(Long::parseLong).toArray();
  }

  private static String field(String file, String name) {
    return read(file)
        .lines()
        .filter(line -> line.startsWith(name))
        .map(line -> line.substring(name.length()).replaceFirst("^\\s*:", "").strip())
        .findFirst()
        .orElse("");
  }
}
