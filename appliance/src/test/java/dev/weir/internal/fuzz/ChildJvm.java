package dev.weir.internal.fuzz;

import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Another JVM with this one's classes and module flags. */
public final class ChildJvm {
  private ChildJvm() {}

  /** The process that runs a main class. */
  public static ProcessBuilder of(List<String> options, String mainClass, List<String> arguments) {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    ManagementFactory.getRuntimeMXBean().getInputArguments().stream()
        .filter(flag -> flag.matches("--(add-|enable-native|sun-misc).*"))
        .forEach(command::add);
    for (String property : List.of("weir.root", "weir.native")) {
      command.add("-D" + property + "=" + System.getProperty(property));
    }
    command.addAll(List.of("-ea", "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1"));
    command.addAll(options);
    command.addAll(List.of("-cp", System.getProperty("java.class.path"), mainClass));
    command.addAll(arguments);
    return new ProcessBuilder(command);
  }
}
