package dev.weir.internal.cli;

import dev.weir.internal.config.InputException;
import dev.weir.internal.packet.FailureException;
import java.util.List;
import picocli.CommandLine;
import picocli.CommandLine.Command;

/** The {@code weir} command. */
@Command(
    name = "weir",
    mixinStandardHelpOptions = true,
    scope = CommandLine.ScopeType.INHERIT,
    description = "Makes the network between two ports as bad as you ask.")
public final class Main {
  private static final List<String> COMMANDS =
      List.of(
          "Demo",
          "Lab",
          "Bridge",
          "Impair",
          "Check",
          "Presets",
          "Apply",
          "Clear",
          "Rollback",
          "Event",
          "Bypass",
          "Status",
          "Flows",
          "Top",
          "Web",
          "Replay",
          "Explain",
          "Report",
          "Sim",
          "Doctor");

  private Main() {}

  /** Runs one command and exits with its status. */
  public static void main(String[] arguments) {
    System.setProperty("chronicle.analytics.disable", "true");
    System.setProperty("chronicle.announcer.disable", "true");
    System.exit(commandLine().execute(arguments));
  }

  /** The whole command tree. */
  public static CommandLine commandLine() {
    CommandLine weir = new CommandLine(new Main());
    for (String name : COMMANDS) {
      try {
        weir.addSubcommand(Class.forName(Main.class.getPackageName() + "." + name + "Command"));
      } catch (ClassNotFoundException notBuilt) {
        continue;
      }
    }
    weir.setExpandAtFiles(false).setCaseInsensitiveEnumValuesAllowed(true);
    return weir.setExecutionExceptionHandler(
        (problem, command, parsed) -> {
          if (!(problem instanceof InputException || problem instanceof FailureException)) {
            throw problem;
          }
          command.getErr().println("weir: " + problem.getMessage());
          return problem instanceof InputException ? 2 : 1;
        });
  }
}
