package dev.weir.internal.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.lang.reflect.Method;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The options that the launcher gives a bridge's JVM. */
class LauncherTest {
  private static final String APART = "-XX:CompileCommand=dontinline,";

  /** The JVM says nothing of a name that matches no method, so a rename would go unnoticed. */
  @Test
  void everyMethodThatIsCompiledApartExists() throws IOException, ClassNotFoundException {
    List<String> names =
        optionsFor(Path.of(System.getProperty("java.home"))).stream()
            .filter(option -> option.startsWith(APART))
            .map(option -> option.substring(APART.length()))
            .toList();

    assertThat(names).isNotEmpty();
    for (String name : names) {
      String[] parts = name.split("::");
      assertThat(Class.forName(parts[0], false, getClass().getClassLoader()).getDeclaredMethods())
          .as(name)
          .extracting(Method::getName)
          .contains(parts[1]);
    }
  }

  @Test
  void aJavaWithoutShenandoahGetsZgc(@TempDir Path home) throws IOException {
    Path library = Files.createDirectories(home.resolve("lib/server")).resolve("libjvm.so");

    Files.writeString(library, "UseShenandoahGC");
    assertThat(optionsFor(home)).contains("-XX:+UseZGC").doesNotContain("-XX:+UseShenandoahGC");
    Files.writeString(library, "UseShenandoahGC ShenandoahGuaranteedGCInterval");
    assertThat(optionsFor(home)).contains("-XX:+UseShenandoahGC").doesNotContain("-XX:+UseZGC");
  }

  private static List<String> optionsFor(Path javaHome) throws IOException {
    String script =
        """
        source "$0/bin/lib/jvm.sh"
        weir_java_home=$1 weir_java_version=17 WEIR_JAVA_OPTS=
        weir_choose_options bridge
        printf '%s\\n' "${weir_jvm_options[@]}"
        """;
    Process shell =
        new ProcessBuilder("bash", "-c", script, System.getProperty("weir.root"), "" + javaHome)
            .start();
    return new String(shell.getInputStream().readAllBytes(), UTF_8).lines().toList();
  }
}
