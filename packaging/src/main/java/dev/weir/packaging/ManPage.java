package dev.weir.packaging;

import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import picocli.CommandLine;
import picocli.CommandLine.Help;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/**
 * One command's page in man(7) markup. picocli's own generator writes AsciiDoc, which would bring a
 * Ruby interpreter into the build.
 */
final class ManPage {
  private final CommandLine command;
  private final CommandSpec spec;
  private final String version;

  ManPage(CommandLine command, String version) {
    this.command = command;
    this.spec = command.getCommandSpec();
    this.version = version;
  }

  static List<CommandLine> subcommands(CommandLine command) {
    return command.getSubcommands().values().stream()
        .filter(subcommand -> !subcommand.getCommandSpec().usageMessage().hidden())
        .distinct()
        .toList();
  }

  String name() {
    return spec.qualifiedName("-");
  }

  String text() {
    String synopsis = new Help(spec, Help.defaultColorScheme(Help.Ansi.OFF)).synopsis(0);
    return ".TH %s 1 \"\" \"Weir %s\" \"Weir Manual\"\n.nh\n.ad l\n"
            .formatted(name().toUpperCase(Locale.ROOT), version)
        + section("NAME", escape(name() + " - " + purpose(spec)))
        + section("SYNOPSIS", escape(synopsis.strip().replaceAll("\\s+", " ")))
        + section("DESCRIPTION", prose(spec.usageMessage().description()))
        + section("COMMANDS", commands())
        + section("ARGUMENTS", entries(spec.positionalParameters()))
        + section("OPTIONS", entries(spec.options()))
        + section("NOTES", verbatim(spec.usageMessage().footer()))
        + (command.getParent() == null ? generalSections() : "")
        + section(
            "SEE ALSO",
            (command.getParent() == null ? "" : "\\fBweir\\fR(1), ")
                + "the manual in /usr/share/doc/weir/docs\n");
  }

  private static String generalSections() {
    return section(
            "ENVIRONMENT",
            entry("WEIR_SOCKET", "The control socket, unless --socket names one.")
                + entry("JAVA_HOME", "The Java to use: 17 or later.")
                + entry("WEIR_JAVA_OPTS", "More options for it."))
        + section(
            "FILES",
            entry("/etc/weir/weir.conf", "The service's settings.")
                + entry("/run/weir/control.sock", "Its control socket.")
                + entry("/var/lib/weir/state.json", "What was applied, by whom and when."))
        + section(
            "EXIT STATUS",
            entry("0", "Done.")
                + entry("1", "Failed.")
                + entry("2", "Bad usage or bad input.")
                + entry("125", "From lab: Weir itself failed. Otherwise, its command's status."));
  }

  private String commands() {
    return subcommands(command).stream()
        .map(CommandLine::getCommandSpec)
        .map(subcommand -> entry(subcommand.qualifiedName("-") + "(1)", purpose(subcommand)))
        .collect(Collectors.joining());
  }

  private static String purpose(CommandSpec spec) {
    String[] description = spec.usageMessage().description();
    return description.length == 0 ? "" : rendered(description[0]).strip();
  }

  private static String entries(List<? extends ArgSpec> arguments) {
    return arguments.stream()
        .filter(argument -> !argument.hidden())
        .map(argument -> entry(term(argument), rendered(argument.description())))
        .collect(Collectors.joining());
  }

  private static String term(ArgSpec argument) {
    if (argument instanceof OptionSpec option) {
      String names = String.join(", ", option.names());
      return option.arity().max() > 0 ? names + " " + option.paramLabel() : names;
    }
    return argument.paramLabel();
  }

  private static String entry(String term, String meaning) {
    return ".TP\n.B\n" + escape(term) + escape(meaning);
  }

  private static String prose(String[] lines) {
    return escape(rendered(lines));
  }

  private static String verbatim(String[] lines) {
    return lines.length == 0 ? "" : ".nf\n" + escape(rendered(lines)) + ".fi\n";
  }

  /** picocli's help texts are format strings with markup for colours. */
  private static String rendered(String... lines) {
    String text = String.join("\n", lines).replace("%n", "\n").replace("%%", "%");
    return Help.Ansi.OFF.string(text);
  }

  private static String section(String title, String body) {
    return body.isBlank() ? "" : ".SH " + title + "\n" + body;
  }

  private static String escape(String text) {
    String marked =
        text.stripTrailing()
            .replaceFirst("^\n+", "")
            .replace("\\", "\\e")
            .replace("-", "\\-")
            .replace("'", "\\(aq")
            .replaceAll("(?m)^\\.", "\\\\&.");
    return marked
            .codePoints()
            .mapToObj(code -> code < 128 ? Character.toString(code) : "\\[u%04X]".formatted(code))
            .collect(Collectors.joining())
        + "\n";
  }
}
