package dev.weir.internal.cli;

import dev.weir.internal.config.InputException;
import dev.weir.internal.packet.FailureException;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.IVersionProvider;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.Spec;
import picocli.CommandLine.UnmatchedArgumentException;

/** The {@code weir} command: finds the subcommand, and turns what it throws into an exit status. */
@Command(
    name = "weir",
    mixinStandardHelpOptions = true,
    versionProvider = Main.Version.class,
    scope = CommandLine.ScopeType.INHERIT,
    description = "Makes the network between two ports as bad as you ask.")
public final class Main implements Callable<Integer> {
  private static final int FAILED = 1;
  private static final int BAD_INPUT = 2;

  /** Every other status of {@code lab} is its command's. */
  private static final int LAB_FAILED = 125;

  private static final List<String> COMMANDS =
      List.of(
          "demo",
          "lab",
          "bridge",
          "impair",
          "check",
          "presets",
          "apply",
          "clear",
          "rollback",
          "event",
          "bypass",
          "reload",
          "status",
          "flows",
          "history",
          "top",
          "web",
          "replay",
          "explain",
          "report",
          "sim",
          "doctor");

  @Spec private CommandSpec spec;

  private Main() {}

  /** Runs one command and exits with its status. */
  public static void main(String[] arguments) {
    System.setProperty("chronicle.analytics.disable", "true");
    System.setProperty("chronicle.announcer.disable", "true");
    // Reflecting on twenty commands takes longer than running most of them.
    boolean named = arguments.length > 0 && COMMANDS.contains(arguments[0]);
    System.exit(commandLine(named ? List.of(arguments[0]) : COMMANDS).execute(arguments));
  }

  /** The whole command tree. */
  public static CommandLine commandLine() {
    return commandLine(COMMANDS);
  }

  static CommandLine commandLine(List<String> commands) {
    CommandLine weir = new CommandLine(new Main());
    for (String name : commands) {
      String type = name.substring(0, 1).toUpperCase(Locale.ROOT) + name.substring(1) + "Command";
      try {
        weir.addSubcommand(Class.forName(Main.class.getPackageName() + "." + type));
      } catch (ClassNotFoundException missing) {
        throw new IllegalStateException("this build lacks the command " + name, missing);
      }
    }
    CommandLine lab = weir.getSubcommands().get("lab");
    if (lab != null) {
      lab.setStopAtPositional(true).getCommandSpec().exitCodeOnExecutionException(LAB_FAILED);
    }
    return weir.setExpandAtFiles(false)
        .setCaseInsensitiveEnumValuesAllowed(true)
        .setUsageHelpWidth(100)
        .setParameterExceptionHandler((problem, arguments) -> onBadUsage(problem))
        .setExecutionExceptionHandler(Main::onFailure);
  }

  @Override
  public Integer call() {
    spec.commandLine().usage(spec.commandLine().getErr());
    return BAD_INPUT;
  }

  private static int onBadUsage(ParameterException problem) {
    CommandLine command = problem.getCommandLine();
    String message = String.valueOf(problem.getMessage()).replaceFirst("^Error: ", "");
    if (problem.getCause() instanceof InputException input) {
      return report(command, String.valueOf(input.getMessage()), BAD_INPUT);
    }
    if (problem instanceof UnmatchedArgumentException unmatched) {
      if (command.getParent() == null && !unmatched.isUnknownOption()) {
        message = "There is no command '" + unmatched.getUnmatched().get(0) + "'";
      }
      if (!unmatched.getSuggestions().isEmpty()) {
        message += ". Did you mean " + unmatched.getSuggestions().get(0) + "?";
      }
    }
    String stop = message.endsWith("?") || message.endsWith(".") ? "" : ".";
    String help = " See '" + command.getCommandSpec().qualifiedName() + " --help'.";
    return report(command, message + stop + help, BAD_INPUT);
  }

  private static int onFailure(Exception problem, CommandLine command, ParseResult parsed)
      throws Exception {
    if (!(problem instanceof InputException || problem instanceof FailureException)) {
      throw problem;
    }
    int status = problem instanceof InputException ? BAD_INPUT : FAILED;
    return report(command, String.valueOf(problem.getMessage()), status);
  }

  private static int report(CommandLine command, String message, int status) {
    command.getErr().println("weir: " + message);
    command.getErr().flush();
    return command.getCommandName().equals("lab") ? LAB_FAILED : status;
  }

  /** Reads the version from the jar's manifest. */
  static final class Version implements IVersionProvider {
    @Override
    public String[] getVersion() {
      String version = Main.class.getPackage().getImplementationVersion();
      return new String[] {"weir " + Objects.requireNonNullElse(version, "(not packaged)")};
    }
  }
}
