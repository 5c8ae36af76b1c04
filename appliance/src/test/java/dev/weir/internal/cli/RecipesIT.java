package dev.weir.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.internal.bridge.testbed.Job;
import dev.weir.internal.bridge.testbed.Weir;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Follows each recipe in docs/recipes.md as a reader would, in an empty folder. */
@Execution(ExecutionMode.CONCURRENT)
class RecipesIT {
  @TempDir Path folder;

  static List<Recipe> recipes() throws IOException {
    return Recipe.allOn(Files.readString(Weir.ROOT.resolve("docs/recipes.md")));
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("recipes")
  void aRecipePrintsWhatThePageShows(Recipe recipe) throws IOException {
    assertThat(recipe.all("text")).as("what '%s' is shown to print", recipe).isNotBlank();
    for (Recipe.Block file : recipe.files()) {
      String comment = file.text().lines().findFirst().orElse("");
      assertThat(comment).as("the name of a file in '%s'", recipe).matches("# [-.\\w]+");
      Files.writeString(folder.resolve(comment.substring(2)), file.text());
    }
    ProcessBuilder shell = new ProcessBuilder("bash", "-euo", "pipefail", "-c", recipe.all("sh"));
    shell.directory(folder.toFile());
    shell.environment().put("PATH", Weir.ROOT.resolve("bin") + ":" + System.getenv("PATH"));

    String output = new Job(shell).await().succeeded().out();

    assertThat(recipe.isBorneOutBy(output))
        .withFailMessage("'%s' shows%n%sbut printed%n%s", recipe, recipe.all("text"), output)
        .isTrue();
  }
}
