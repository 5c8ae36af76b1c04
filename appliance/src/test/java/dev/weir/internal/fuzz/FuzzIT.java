package dev.weir.internal.fuzz;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;

/** A few seconds of every target. {@code bin/fuzz} runs each for longer. */
class FuzzIT {
  private static final int SECONDS = 3;

  @TempDir(cleanup = CleanupMode.ON_SUCCESS)
  Path folder;

  @Test
  @Timeout(600)
  void theFuzzerFindsNoFault() throws InterruptedException {
    Map<Target, Fuzzer.Outcome> outcomes = Fuzzer.run(List.of(Target.values()), folder, SECONDS, 1);

    assertThat(outcomes)
        .hasSize(Target.values().length)
        .allSatisfy(
            (target, outcome) -> {
              assertThat(outcome.clean()).as("%s, in %s", outcome.log(), folder).isTrue();
              assertThat(outcome.finds()).as("inputs that reached further").isPositive();
            });
  }
}
