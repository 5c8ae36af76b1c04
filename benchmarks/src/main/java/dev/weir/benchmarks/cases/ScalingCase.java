package dev.weir.benchmarks.cases;

import dev.weir.benchmarks.harness.Bench;
import dev.weir.benchmarks.harness.Case;
import dev.weir.benchmarks.harness.Child;
import dev.weir.benchmarks.harness.Row;
import dev.weir.benchmarks.harness.Samples;
import dev.weir.benchmarks.scaling.Work;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.util.List;
import java.util.stream.Stream;
import org.agrona.IoUtil;

/** Whether time and memory grow in line with the size of each kind of input. */
public final class ScalingCase implements Case {
  private static final int TIMES = 10;
  private static final int ABOUT_TEN = 15;

  /** What one size of a job took in each round. */
  private record Costs(Work work, int times, Samples millis, Samples megabytes) {
    Costs(Work work, int times) {
      this(work, times, new Samples(" ms"), new Samples(" MB"));
    }

    void measure(Child timer) {
      timer.tell(work + " " + times);
      String[] figures = timer.await(" spent").split(" ", -1);
      millis.add(Double.parseDouble(figures[0]) * 1e3);
      megabytes.add(Double.parseDouble(figures[1]) / 1e6);
    }
  }

  @Override
  public String name() {
    return "scaling";
  }

  @Override
  public String method() {
    return """
        Each kind of input at one size and at ten times that, in one warmed JVM with the options of
        `weir impair`. Loading is reading, checking and applying to an engine. Memory is all that the
        job allocates on the heap, which is more than it ever holds. Ten times the input is to cost
        about ten times as much of either, which is taken as at most %d.
        """
        .formatted(ABOUT_TEN);
  }

  @Override
  public List<Row> run(Bench bench) {
    File folder;
    try {
      folder = Files.createTempDirectory("weir-scaling").toFile();
    } catch (IOException problem) {
      throw new UncheckedIOException(problem);
    }
    List<String> command = bench.unpinned("benchmarks/java", "scaling.WorkTimer", folder.getPath());
    try (Child timer = new Child(new ProcessBuilder(command))) {
      return Stream.of(Work.values()).map(work -> compare(bench, timer, work)).toList();
    } finally {
      IoUtil.delete(folder, true);
    }
  }

  private static Row compare(Bench bench, Child timer, Work work) {
    new Costs(work, TIMES).measure(timer);
    new Costs(work, 1).measure(timer);
    Costs large = new Costs(work, TIMES);
    Costs small = new Costs(work, 1);
    bench.interleave(() -> large.measure(timer), () -> small.measure(timer));
    Samples memory = large.megabytes().over(small.megabytes());
    return new Row(work.describe(TIMES), large.millis())
        .beside("a tenth", small.millis())
        .atMost(ABOUT_TEN)
        .judge("memory too", memory.median() <= ABOUT_TEN)
        .note("allocates %s, %s".formatted(large.megabytes().brief(), memory.brief()));
  }
}
