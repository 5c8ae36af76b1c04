package dev.weir.benchmarks.scaling;

import com.sun.management.ThreadMXBean;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Scanner;
import java.util.stream.LongStream;

/** Prints what a job costs, in seconds and in bytes allocated, for each "WORK TIMES" it reads. */
public final class WorkTimer {
  /** A shorter job is repeated, and the mean taken. */
  private static final long LEAST_NS = 50_000_000;

  private WorkTimer() {}

  /** Takes a folder for the jobs' files, and runs until its input ends. */
  public static void main(String[] args) throws IOException {
    Map<Path, Runnable> prepared = new HashMap<>();
    Scanner input = new Scanner(System.in);
    while (input.hasNext()) {
      Work work = Work.valueOf(input.next());
      int times = input.nextInt();
      Path folder = Files.createDirectories(Path.of(args[0], work + "-" + times));
      measure(prepared.computeIfAbsent(folder, at -> work.prepare(times, at)));
    }
  }

  private static void measure(Runnable job) {
    // So that no job pays for the garbage of a larger one before it.
    System.gc();
    long startBytes = allocatedBytes();
    long startNs = System.nanoTime();
    int runs = 0;
    do {
      job.run();
      runs++;
    } while (System.nanoTime() - startNs < LEAST_NS);
    double seconds = (System.nanoTime() - startNs) / 1e9 / runs;
    System.out.println(seconds + " " + (allocatedBytes() - startBytes) / runs + " spent");
  }

  private static long allocatedBytes() {
    ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    return LongStream.of(threads.getThreadAllocatedBytes(threads.getAllThreadIds())).sum();
  }
}
