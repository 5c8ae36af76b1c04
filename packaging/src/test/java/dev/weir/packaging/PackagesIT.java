package dev.weir.packaging;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.weir.internal.cli.Main;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/** Opens what the build has packed, and installs nothing: checks/deb does that, in a container. */
@Execution(ExecutionMode.CONCURRENT)
class PackagesIT {
  private static final Path ROOT = Path.of(System.getProperty("weir.root"));

  /** What was asked, its unit, and what was measured. */
  private static final Pattern DEMO_ROW = Pattern.compile("(?m)([0-9.]+) (\\S+) +([0-9.]+) \\2$");

  @TempDir private Path folder;

  /** Runs a script in the test's folder, with $root set, and returns all that it printed. */
  private String shell(String script) throws IOException, InterruptedException {
    Path output = Files.createTempFile(folder, "output", ".txt");
    ProcessBuilder shell =
        new ProcessBuilder("timeout", "900", "bash", "-euo", "pipefail", "-c", script)
            .directory(folder.toFile())
            .redirectErrorStream(true)
            .redirectOutput(output.toFile());
    shell.environment().put("root", ROOT.toString());
    shell.environment().keySet().removeAll(List.of("WEIR_CLASSPATH", "WEIR_JAVA_OPTS"));
    int status = shell.start().waitFor();
    assertThat(status).as("%s%n%s", script, Files.readString(output)).isZero();
    return Files.readString(output);
  }

  private static void require(boolean condition, String need) {
    assertThat(condition || !"true".equals(System.getenv("CI"))).as(need).isTrue();
    assumeTrue(condition, need);
  }

  private void runDemo(String where, String script) throws Exception {
    require(System.getProperty("user.name").equals("root"), "this test needs root");
    long startNs = System.nanoTime();
    String output = shell(script);
    System.out.printf(
        "measured: %s, %d s:%n%s", where, (System.nanoTime() - startNs) / 1_000_000_000, output);
    assertThat(DEMO_ROW.matcher(output).results())
        .hasSize(4)
        .allSatisfy(
            row ->
                assertThat(Double.parseDouble(row.group(3)))
                    .as(row.group())
                    .isCloseTo(Double.parseDouble(row.group(1)), withinPercentage(40)));
  }

  @Test
  void theTarballRunsTheDemoWhereverItIsUnpacked() throws Exception {
    runDemo(
        "the tarball",
        """
        mkdir 'some where'
        tar -xf "$root"/packaging/target/weir-*.tar.gz -C 'some where' --strip-components=1
        ln -s 'some where/bin/weir' weir
        ./weir demo
        """);
  }

  @Test
  void aFreshCloneBuildsItselfAndRunsTheDemo() throws Exception {
    require(Files.exists(ROOT.resolve(".git")), "this test needs a git checkout");
    runDemo("a fresh clone", "git clone --quiet \"file://$root\" clone && clone/bin/weir demo");
  }

  @Test
  void aUserWhoseAccountHasNoHomeBuildsUnderTheOneInTheEnvironment() throws Exception {
    require(System.getProperty("user.name").equals("root"), "this test needs root");
    String output =
        shell(
            """
            cp -r "$root/bin/lib" .
            chown -R 65534 .
            setpriv --reuid=65534 --regid=65534 --clear-groups env -i HOME="$PWD" PATH=/usr/bin:/bin \\
              bash -c 'source lib/jvm.sh; source lib/setup.sh; weir_maven . --offline validate' || :
            """);
    assertThat(folder.resolve(".m2/repository")).as(output).isDirectory();
  }

  @Test
  void theDebHasEveryUnitKeepsItsSettingsAndDoesNotNeedDpdk() throws Exception {
    shell("dpkg-deb --raw-extract \"$root\"/packaging/target/weir_*.deb deb");
    try (Stream<Path> files = Files.list(ROOT.resolve("systemd"))) {
      List<Path> units = files.filter(file -> file.toString().endsWith(".service")).toList();
      assertThat(units).isNotEmpty();
      for (Path unit : units) {
        assertThat(folder.resolve("deb/lib/systemd/system").resolve(unit.getFileName()))
            .hasSameTextualContentAs(unit);
      }
    }
    assertThat(folder.resolve("deb/DEBIAN/conffiles")).content().contains("/etc/weir/weir.conf\n");
    assertThat(shell("grep -E '^(Pre-Depends|Depends|Recommends):' deb/DEBIAN/control"))
        .doesNotContain("dpdk", "librte");
    assertThat(shell("ldd deb/usr/lib/weir/native/libweir.so")).doesNotContain("librte");
    assertThat(shell("ls deb/usr/lib/weir/native/jni/*")).contains("libjffi");
    assertThat(folder.resolve("deb/usr/lib/weir/libexec/fail-open")).isExecutable();
    assertThat(folder.resolve("deb/usr/lib/weir/libexec/check-settings")).isExecutable();
    assertThat(shell("deb/usr/bin/weir --version")).matches("weir [0-9.]+.*\n");
  }

  @Test
  void everyCommandHasACleanManPageAndCompletes() throws Exception {
    shell("tar -xf \"$root\"/packaging/target/weir-*.tar.gz --strip-components=1");
    assertThat(Main.commandLine().getSubcommands().keySet())
        .isNotEmpty()
        .allSatisfy(
            name -> assertThat(folder.resolve("share/man/man1/weir-" + name + ".1")).exists());
    assertThat(shell("for page in share/man/man1/*; do groff -man -Tutf8 -ww -z \"$page\"; done"))
        .isEmpty();
    assertThat(shell("groff -man -Tascii -P-cbu share/man/man1/weir-apply.1"))
        .contains("--ttl TIME", "such as 1% or");
    String completion =
        """
        set +eu
        source share/bash-completion/completions/weir
        COMP_WORDS=(weir apply --preset fas) COMP_CWORD=3 COMP_LINE='weir apply --preset fas'
        _complete_weir 2>/dev/null
        echo "${COMPREPLY[@]}"
        """;
    assertThat(shell(completion)).isEqualToIgnoringWhitespace("fast-4g");
  }
}
