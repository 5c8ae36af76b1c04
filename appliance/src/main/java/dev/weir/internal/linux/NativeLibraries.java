package dev.weir.internal.linux;

import dev.weir.internal.packet.FailureException;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import jnr.ffi.LibraryLoader;

/**
 * Finds and binds native libraries. Every use of jnr-ffi starts here, so that its own stub is
 * loaded from Weir's folder and not unpacked into a temp directory that may be noexec. A method
 * {@code pcapClose} is bound to the symbol {@code pcap_close}.
 */
public final class NativeLibraries {
  /** The system property that names the folder of Weir's native libraries. */
  public static final String PROPERTY = "weir.native";

  private static final String STUB_PROPERTY = "jffi.boot.library.path";

  private NativeLibraries() {}

  /** The folder that {@link #PROPERTY} names; else the one beside the jar, or the checkout's. */
  public static Path folder() {
    String named = System.getProperty(PROPERTY);
    if (named != null) {
      return Path.of(named).toAbsolutePath();
    }
    Path code = codeLocation();
    Path installed = code.resolveSibling("native");
    return Files.isDirectory(installed)
        ? installed
        : code.resolveSibling("../../native/target").normalize();
  }

  /**
   * Binds the first of a system library's names that loads, such as {@code "c"}.
   *
   * @param fix what to tell the user when none does
   */
  public static <T> T system(Class<T> functions, String fix, String... names) {
    return bind(functions, "", fix, names);
  }

  private static <T> T bind(Class<T> functions, String prefix, String fix, String... names) {
    Path stubs = folder().resolve("jni");
    if (System.getProperty(STUB_PROPERTY) == null && Files.isDirectory(stubs)) {
      System.setProperty(STUB_PROPERTY, stubs.toString());
    }
    String cause = "";
    for (String name : names) {
      try {
        return LibraryLoader.create(functions)
            .mapper((method, context) -> prefix + snakeCase(method))
            .failImmediately()
            .load(name);
      } catch (LinkageError missing) {
        cause = String.valueOf(missing.getMessage()).lines().findFirst().orElse("");
      }
    }
    throw new FailureException("cannot load " + names[0] + " (" + cause + "); " + fix);
  }

  /** Binds one of Weir's own libraries by its file name; its symbols start with {@code weir_}. */
  public static <T> T own(Class<T> functions, String file, String fix) {
    Path library = folder().resolve(file);
    if (!Files.isRegularFile(library)) {
      throw new FailureException(library + " is missing; " + fix);
    }
    return bind(functions, "weir_", fix, library.toString());
  }

  private static String snakeCase(String name) {
    return name.replaceAll("[A-Z]", "_$0").toLowerCase(Locale.ROOT);
  }

  private static Path codeLocation() {
    try {
      return Path.of(
          NativeLibraries.class.getProtectionDomain().getCodeSource().getLocation().toURI());
    } catch (URISyntaxException problem) {
      throw new FailureException("cannot find Weir's own files; set -D" + PROPERTY, problem);
    }
  }
}
