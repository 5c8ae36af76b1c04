package dev.weir.internal.fuzz;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;

/** A fixed number of inputs for all targets, in one JVM. {@code bin/fuzz} runs each for longer. */
class FuzzIT {
  private static final Fuzzer.Effort EFFORT = new Fuzzer.Effort(1, "-runs=15000", 1);

  @TempDir(cleanup = CleanupMode.ON_SUCCESS)
  Path folder;

  @Test
  @Timeout(600)
  void theFuzzerFindsNoFault() throws IOException, InterruptedException {
    Fuzzer.Outcome outcome = Fuzzer.fuzz(List.of(Target.values()), folder, EFFORT);

    assertThat(outcome.clean()).as("%s, in %s", outcome.log(), folder).isTrue();
    assertThat(outcome.edges()).as("edges covered").isGreaterThan(6000);
    for (Target target : Target.values()) {
      assertThat(outcome.inputs(target)).as("inputs of %s", target).isGreaterThan(20);
    }
  }
}
