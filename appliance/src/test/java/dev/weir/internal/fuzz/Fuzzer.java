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

/** Runs Jazzer on targets, one on each CPU at a time; {@code bin/fuzz} starts it. */
final class Fuzzer {
  private static final int MOST_AT_ONCE = 8;

  /**
   * How far a run goes.
   *
   * @param seconds the most CPU time for one target
   * @param limit libFuzzer's option that ends the run
   * @param seed 0 for another one each time
   */
  record Effort(int seconds, String limit, int seed) {}

  /** How a run ended, with all that Jazzer printed. */
  record Outcome(boolean clean, String log) {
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
    int seconds = Integer.parseInt(arguments[0]);
    // libFuzzer goes on until the whole seconds are more than this, and takes 0 as no end.
    Effort effort = new Effort(seconds, "-max_total_time=" + Math.max(1, seconds - 1), 0);
    List<Outcome> outcomes =
        run(names.stream().distinct().map(Target::named).toList(), folder, effort);
    System.exit(outcomes.stream().allMatch(Outcome::clean) ? 0 : 1);
  }

  private static List<Outcome> run(List<Target> targets, Path top, Effort effort)
      throws InterruptedException {
    int cpus = Math.min(MOST_AT_ONCE, Runtime.getRuntime().availableProcessors());
    ExecutorService workers = Executors.newFixedThreadPool(cpus);
    try {
      List<Future<Outcome>> started = new ArrayList<>();
      for (Target target : targets) {
        started.add(workers.submit(() -> fuzz(List.of(target), top.resolve("" + target), effort)));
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

  /**
   * Fuzzes some targets in a JVM, from their seeds and from what earlier runs left in the folder,
   * and prints a line for each.
   */
  static Outcome fuzz(List<Target> group, Path folder, Effort effort)
      throws IOException, InterruptedException {
    Path corpus = Files.createDirectories(folder.resolve("corpus"));
    List<String> arguments =
        List.of(
            "--target_class=" + Entry.class.getName(),
            "--target_args=" + effort.seconds() + " " + names(group),
            "--instrumentation_includes=dev.weir.**",
            "--instrumentation_excludes=dev.weir.internal.fuzz.**",
            "--custom_hook_includes=dev.weir.**",
            "--disabled_hooks=com.code_intelligence.jazzer.sanitizers.ServerSideRequestForgery",
            effort.limit(),
            "-seed=" + effort.seed(),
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
      Outcome outcome = new Outcome(clean, new String(Files.readAllBytes(log), UTF_8));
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

  private static String names(List<Target> group) {
    return group.stream().map(Target::toString).collect(Collectors.joining(" "));
  }
}
