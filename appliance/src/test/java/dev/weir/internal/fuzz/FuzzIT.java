package dev.weir.internal.fuzz;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;

/** A short, seeded run of every target. {@code bin/fuzz} runs each for longer. */
class FuzzIT {
  @TempDir(cleanup = CleanupMode.ON_SUCCESS)
  Path folder;

  @Test
  @Timeout(600)
  void theFuzzerFindsNoFault() throws IOException, InterruptedException {
    List<Target> targets = List.of(Target.values());

    Fuzzer.Outcome outcome = Fuzzer.run(targets, folder, "-runs=8000", "-seed=1");

    assertThat(outcome.clean()).as("%s, in %s", outcome.log(), folder).isTrue();
    assertThat(outcome.edges()).as("edges covered").isGreaterThan(3000);
    for (Target target : targets) {
      System.out.println(target + ": " + outcome.inputs(target) + " inputs");
      assertThat(outcome.inputs(target)).as("inputs of %s", target).isGreaterThan(20);
    }
  }
}
