package dev.weir.internal.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Runs Jazzer on one target after another; {@code bin/fuzz} starts it. */
final class Fuzzer {
  /** How a run ended, with all that Jazzer printed. */
  record Outcome(boolean clean, String log) {
    long inputs(Target target) {
      return figure("inputs of " + target + ": (\\d+)");
    }

    long edges() {
      return figure("DONE +cov: (\\d+)");
    }

    private long figure(String pattern) {
      return Pattern.compile(pattern)
          .matcher(log)
          .results()
          .mapToLong(found -> Long.parseLong(found.group(1)))
          .max()
          .orElse(0);
    }
  }

  private Fuzzer() {}

  /** Takes the seconds for each target, then any targets' names. */
  public static void main(String[] arguments) throws IOException, InterruptedException {
    List<String> known = Stream.of(Target.values()).map(Target::toString).toList();
    List<String> names =
        arguments.length > 1 ? List.of(arguments).subList(1, arguments.length) : known;
    if (!known.containsAll(names)) {
      System.err.println("fuzz: the targets are " + String.join(", ", known));
      System.exit(2);
    }
    boolean clean = true;
    for (String name : names) {
      Path folder = Seeds.ROOT.resolve("appliance/target/fuzz").resolve(name);
      Target target = Target.named(name);
      Outcome outcome = run(List.of(target), folder, "-max_total_time=" + arguments[0]);
      clean &= outcome.clean();
      if (outcome.clean()) {
        System.out.printf(
            "%-10s no fault in %d inputs, %d edges covered%n",
            name, outcome.inputs(target), outcome.edges());
      } else {
        System.out.printf("%-10s FAULT: the input and the log are in %s%n", name, folder);
      }
    }
    System.exit(clean ? 0 : 1);
  }

  /**
   * Fuzzes some targets, from their seeds and from what earlier runs left in the folder.
   *
   * @param options libFuzzer's; one of them must end the run
   */
  static Outcome run(List<Target> targets, Path folder, String... options)
      throws IOException, InterruptedException {
    Path corpus = Files.createDirectories(folder.resolve("corpus"));
    int count = 0;
    for (Target target : targets) {
      for (byte[] seed : target.seeds()) {
        ByteBuffer input = ByteBuffer.allocate(1 + seed.length).put((byte) targets.indexOf(target));
        Files.write(corpus.resolve("seed-" + count++), input.put(seed).array());
      }
    }
    List<String> arguments = new ArrayList<>(List.of(options));
    arguments.addAll(
        List.of(
            "--target_class=" + Entry.class.getName(),
            "--target_args="
                + targets.stream().map(Target::toString).collect(Collectors.joining(" ")),
            "--instrumentation_includes=dev.weir.**",
            "--instrumentation_excludes=dev.weir.internal.fuzz.**",
            "--custom_hook_includes=dev.weir.**",
            "-timeout=60",
            corpus.toString()));
    Path log = folder.resolve("log");
    Process jazzer =
        ChildJvm.of(List.of("-Xmx256m"), "com.code_intelligence.jazzer.Jazzer", arguments)
            .directory(folder.toFile())
            .redirectErrorStream(true)
            .redirectOutput(log.toFile())
            .start();
    try {
      return new Outcome(jazzer.waitFor() == 0, new String(Files.readAllBytes(log), UTF_8));
    } finally {
      jazzer.destroyForcibly();
    }
  }
}
