package dev.weir.internal.sim;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.api.Reports;
import dev.weir.api.Result;
import dev.weir.api.Simulation;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

/** The topologies in docs/simulating.md run, and give what the page says. */
class ManualTest {
  private static final Pattern BLOCK = Pattern.compile("(?ms)^```yaml\\n(.*?)^```");

  @Test
  void everyTopologyRunsAndTheFirstPrintsWhatIsShown() throws IOException {
    String page = Files.readString(Path.of(System.getProperty("weir.root"), "docs/simulating.md"));

    List<List<Result>> results =
        BLOCK.matcher(page).results().map(it -> Simulation.parse(it.group(1)).runCases()).toList();

    assertThat(results).hasSizeGreaterThan(1);
    assertThat(results.stream().flatMap(List::stream).flatMap(it -> it.expectations().stream()))
        .extracting(Result.Expectation::status)
        .containsOnly(Result.Status.PASSED, Result.Status.KNOWN_FAILURE);
    assertThat(page).contains(Reports.table(results.get(0)));
  }
}
