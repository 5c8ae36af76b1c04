package dev.weir.internal.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Runs Jazzer on groups of targets, one on each CPU at a time; {@code bin/fuzz} starts it. */
final class Fuzzer {
  private static final int MOST_AT_ONCE = 8;

  /** How a run ended, with all that Jazzer printed. */
  record Outcome(List<Target> targets, boolean clean, String log) {
    long inputs(Target target) {
      return figure("inputs of " + target + ": (\\d+)");
    }

    long edges() {
      return figure("DONE +cov: (\\d+)");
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
    List<List<Target>> alone = names.stream().distinct().map(Target::named).map(List::of).toList();
    List<Outcome> outcomes = run(alone, folder, Integer.parseInt(arguments[0]), 0);
    System.exit(outcomes.stream().allMatch(Outcome::clean) ? 0 : 1);
  }

  /**
   * Fuzzes each group in a JVM, from its seeds and from what earlier runs left in its folder, and
   * prints a line for each target.
   *
   * @param seconds for each target
   * @param seed 0 for another one each time
   */
  static List<Outcome> run(List<List<Target>> groups, Path top, int seconds, int seed)
      throws InterruptedException {
    int cpus = Math.min(MOST_AT_ONCE, Runtime.getRuntime().availableProcessors());
    ExecutorService workers = Executors.newFixedThreadPool(cpus);
    try {
      List<Future<Outcome>> started = new ArrayList<>();
      for (List<Target> group : groups) {
        Path folder = top.resolve(names(group, "-"));
        started.add(workers.submit(() -> fuzz(group, folder, seconds, seed)));
      }
      List<Outcome> outcomes = new ArrayList<>();
      for (Future<Outcome> each : started) {
        outcomes.add(each.get());
      }
      return outcomes;
    } catch (ExecutionException failed) {
      throw new IllegalStateException("the fuzzer could not be run", failed.getCause());
    } finally {
      workers.shutdownNow();
    }
  }

  private static Outcome fuzz(List<Target> group, Path folder, int seconds, int seed)
      throws IOException, InterruptedException {
    Path corpus = Files.createDirectories(folder.resolve("corpus"));
    List<String> arguments =
        List.of(
            "--target_class=" + Entry.class.getName(),
            "--target_args=" + seconds + " " + names(group, " "),
            "--instrumentation_includes=dev.weir.**",
            "--instrumentation_excludes=dev.weir.internal.fuzz.**",
            "--custom_hook_includes=dev.weir.**",
            "--disabled_hooks=com.code_intelligence.jazzer.sanitizers.ServerSideRequestForgery",
            // libFuzzer goes on until the whole seconds are more than this, and takes 0 as no end.
            "-max_total_time=" + Math.max(1, seconds * group.size() - 1),
            "-seed=" + seed,
            "-timeout=60",
            corpus.toString());
    Path log = folder.resolve("log");
    Process jazzer =
        ChildJvm.of(List.of("-Xmx256m"), "com.code_intelligence.jazzer.Jazzer", arguments)
            .directory(folder.toFile())
            .redirectErrorStream(true)
            .redirectOutput(log.toFile())
            .start();
    try {
      boolean clean = jazzer.waitFor() == 0;
      Outcome outcome = new Outcome(group, clean, new String(Files.readAllBytes(log), UTF_8));
      if (clean) {
        group.forEach(
            each -> System.out.printf("%-10s no fault in %d inputs%n", each, outcome.inputs(each)));
      } else {
        System.out.println("FAULT: the input and the log are in " + folder);
      }
      return outcome;
    } finally {
      jazzer.destroyForcibly();
    }
  }

  private static String names(List<Target> group, String separator) {
    return group.stream().map(Target::toString).collect(Collectors.joining(separator));
  }
}
