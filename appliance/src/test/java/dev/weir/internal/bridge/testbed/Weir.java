package dev.weir.internal.bridge.testbed;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.weir.internal.linux.namespace.Programs;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** Runs Weir as a user does, through {@code bin/weir}. */
public final class Weir {
  public static final Path ROOT = Path.of(System.getProperty("weir.root"));

  /** Whether the machine is said to have nothing else to do. */
  private static final boolean QUIET = "true".equals(System.getenv("WEIR_QUIET"));

  private static final int NOBODY = 65_534;

  private Weir() {}

  /** The command line for these arguments. */
  public static List<String> command(String... arguments) {
    assertThat(Boolean.getBoolean("weir.unpackaged"))
        .as("only an IT may run bin/weir, which would rebuild the classes under a unit test")
        .isFalse();
    List<String> command = new ArrayList<>(List.of(ROOT.resolve("bin/weir").toString()));
    command.addAll(List.of(arguments));
    return command;
  }

  /** Starts Weir. */
  public static Job start(String... arguments) {
    return new Job(new ProcessBuilder(command(arguments)));
  }

  /** Runs Weir to its end. */
  public static Job.Result run(String... arguments) {
    return start(arguments).await();
  }

  /**
   * The words that run a program without root, with {@code weir} first on its PATH. Root's checkout
   * and Maven's folder are closed to others, so that user gets a copy in a folder, and the folder.
   */
  public static List<String> ordinaryUser(Path folder) {
    if (!System.getProperty("user.name").equals("root")) {
      return List.of("env", "PATH=" + ROOT + "/bin:/usr/bin:/bin");
    }
    String copy =
        """
        set -e; cd "$0"; mkdir -p "$1/lib" "$1/classes" "$1/native/target"
        cp -r bin pom.xml "$1"; cp -r native/target/*.so native/target/weir-enter native/target/jni "$1/native/target"
        for it in $(echo "${WEIR_CLASSPATH:-appliance/target/classes:appliance/target/lib/*}" | tr : ' '); do
          if [ -d "$it" ]; then cp -rL "$it/." "$1/classes"; else cp "$it" "$1/lib"; fi
        done
        chmod -R a+rX "$1"; chmod a+w "$1"
        """;
    Programs.run(List.of("sh", "-c", copy, ROOT.toString(), folder.toString()), "");
    return List.of(
        "setpriv",
        "--reuid=" + NOBODY,
        "--regid=" + NOBODY,
        "--clear-groups",
        "env",
        "PATH=" + folder + "/bin:/usr/bin:/bin",
        "WEIR_CLASSPATH=" + folder + "/classes:" + folder + "/lib/*");
  }

  /** Skips the test without root; in CI that is a failure. */
  public static void requireRoot() {
    require(System.getProperty("user.name").equals("root"), "this test needs root");
  }

  /** Skips the test unless a condition holds; in CI that is a failure. */
  public static void require(boolean condition, String need) {
    if ("true".equals(System.getenv("CI"))) {
      assertThat(condition).as(need).isTrue();
    }
    assumeTrue(condition, need);
  }

  /**
   * How far off a live figure may be: the target's own tolerance under WEIR_QUIET=true, which is
   * for a machine with nothing else to do, and otherwise one that a busy machine meets.
   */
  public static double tolerance(double quiet, double busy) {
    return QUIET ? quiet : busy;
  }

  /** Prints a figure that a test has measured. */
  public static void report(String format, Object... values) {
    System.out.println("measured: " + String.format(Locale.ROOT, format, values));
  }
}
