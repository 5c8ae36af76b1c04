package dev.weir.internal.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Runs Jazzer on targets, one on each CPU at a time; {@code bin/fuzz} starts it. */
final class Fuzzer {
  private static final int MOST_AT_ONCE = 8;

  /** How a run ended, with all that Jazzer printed. */
  record Outcome(boolean clean, String log) {
    /** How many inputs did something that none had done before. */
    long finds() {
      return figure("new_units_added: +(\\d+)");
    }

    String describe() {
      return "%d inputs, %d edges covered"
          .formatted(figure("executed_units: +(\\d+)"), figure("DONE +cov: (\\d+)"));
    }

    private long figure(String pattern) {
      Matcher found = Pattern.compile(pattern).matcher(log);
      return found.find() ? Long.parseLong(found.group(1)) : 0;
    }
  }

  private Fuzzer() {}

  /** Takes the seconds for each target, then any targets' names. */
  public static void main(String[] arguments) throws InterruptedException {
    List<String> known = Stream.of(Target.values()).map(Target::toString).toList();
    List<String> names =
        arguments.length > 1 ? List.of(arguments).subList(1, arguments.length) : known;
    if (!known.containsAll(names)) {
      System.err.println("fuzz: the targets are " + String.join(", ", known));
      System.exit(2);
    }
    Path folder = Seeds.ROOT.resolve("appliance/target/fuzz");
    List<Target> targets = names.stream().distinct().map(Target::named).toList();
    Map<Target, Outcome> outcomes = run(targets, folder, Integer.parseInt(arguments[0]), 0);
    System.exit(outcomes.values().stream().allMatch(Outcome::clean) ? 0 : 1);
  }

  /**
   * Fuzzes each target, from its seeds and from what earlier runs left in its folder, and prints a
   * line as each ends.
   *
   * @param seed 0 for another one each time
   */
  static Map<Target, Outcome> run(List<Target> targets, Path top, int seconds, int seed)
      throws InterruptedException {
    int cpus = Math.min(MOST_AT_ONCE, Runtime.getRuntime().availableProcessors());
    ExecutorService workers = Executors.newFixedThreadPool(cpus);
    try {
      Map<Target, Future<Outcome>> started = new EnumMap<>(Target.class);
      for (Target target : targets) {
        Path folder = top.resolve(target.toString());
        started.put(target, workers.submit(() -> run(target, folder, seconds, seed)));
      }
      Map<Target, Outcome> outcomes = new EnumMap<>(Target.class);
      for (Target target : targets) {
        outcomes.put(target, started.get(target).get());
      }
      return outcomes;
    } catch (ExecutionException failed) {
      throw new IllegalStateException("the fuzzer could not be run", failed.getCause());
    } finally {
      workers.shutdownNow();
    }
  }

  private static Outcome run(Target target, Path folder, int seconds, int seed)
      throws IOException, InterruptedException {
    Path corpus = Files.createDirectories(folder.resolve("corpus"));
    List<String> arguments =
        List.of(
            "--target_class=" + Entry.class.getName(),
            "--target_args=" + target,
            "--instrumentation_includes=dev.weir.**",
            "--instrumentation_excludes=dev.weir.internal.fuzz.**",
            "--custom_hook_includes=dev.weir.**",
            "--disabled_hooks=com.code_intelligence.jazzer.sanitizers.ServerSideRequestForgery",
            // libFuzzer goes on until the whole seconds are more than this, and takes 0 as no end.
            "-max_total_time=" + Math.max(1, seconds - 1),
            "-seed=" + seed,
            "-timeout=60",
            "-print_final_stats=1",
            corpus.toString());
    Path log = folder.resolve("log");
    Process jazzer =
        ChildJvm.of(List.of("-Xmx256m"), "com.code_intelligence.jazzer.Jazzer", arguments)
            .directory(folder.toFile())
            .redirectErrorStream(true)
            .redirectOutput(log.toFile())
            .start();
    try {
      Outcome outcome =
          new Outcome(jazzer.waitFor() == 0, new String(Files.readAllBytes(log), UTF_8));
      System.out.printf(
          "%-10s %s%n",
          target,
          outcome.clean()
              ? "no fault in " + outcome.describe()
              : "FAULT: the input and the log are in " + folder);
      return outcome;
    } finally {
      jazzer.destroyForcibly();
    }
  }
}
