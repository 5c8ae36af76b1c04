package dev.weir.packaging;

import dev.weir.internal.cli.Main;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import picocli.AutoComplete;
import picocli.CommandLine;

/** Writes the man pages and shell completion from the command tree, so that they cannot drift. */
public final class Manuals {
  private Manuals() {}

  /** Takes the {@code share} folder to fill, and the version. */
  public static void main(String[] arguments) throws IOException {
    Path share = Path.of(arguments[0]);
    CommandLine weir = Main.commandLine();
    writePages(weir, Files.createDirectories(share.resolve("man/man1")), arguments[1]);
    Files.writeString(
        Files.createDirectories(share.resolve("bash-completion/completions")).resolve("weir"),
        AutoComplete.bash("weir", weir));
  }

  private static void writePages(CommandLine command, Path folder, String version)
      throws IOException {
    ManPage page = new ManPage(command, version);
    Files.writeString(folder.resolve(page.name() + ".1"), page.text());
    for (CommandLine subcommand : ManPage.subcommands(command)) {
      writePages(subcommand, folder, version);
    }
  }
}
