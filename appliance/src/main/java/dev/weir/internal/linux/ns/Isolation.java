package dev.weir.internal.linux.ns;

import dev.weir.internal.linux.NativeLibraries;
import dev.weir.internal.packet.FailureException;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import jnr.ffi.Memory;
import jnr.ffi.Pointer;
import jnr.ffi.Runtime;

/**
 * Moves this process into a network namespace of its own. A process with threads cannot enter a
 * user namespace, so it starts again under {@code unshare}, with the same id, arguments and files.
 */
public final class Isolation {
  private static final String MARK = "weir.isolated";

  // The user stays who they are, so that their programs find their home and do not refuse to run
  // as root. Their capabilities hold only inside.
  private static final List<String> WITHOUT_ROOT =
      List.of("unshare", "--user", "--map-current-user", "--keep-caps", "--net");
  private static final List<String> AS_ROOT = List.of("unshare", "--net");

  /** The one call needed of the C library. */
  public interface Exec {
    int execvp(String program, Pointer arguments);
  }

  private Isolation() {}

  /** Returns only in a process that has its own namespace. Call it before reading any input. */
  public static void enter() {
    if (Boolean.getBoolean(MARK)) {
      return;
    }
    List<byte[]> arguments = new ArrayList<>();
    List<String> prefix = new ArrayList<>(permittedWay());
    prefix.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    prefix.add("-D" + MARK + "=true");
    prefix.forEach(word -> arguments.add(word.getBytes(StandardCharsets.UTF_8)));
    ownArguments().stream()
        .skip(1)
        .forEach(word -> arguments.add(word.getBytes(StandardCharsets.ISO_8859_1)));
    exec(arguments);
    throw new FailureException("cannot run unshare. Install util-linux.");
  }

  private static List<String> permittedWay() {
    try {
      return tried(AS_ROOT);
    } catch (FailureException notRoot) {
      try {
        return tried(WITHOUT_ROOT);
      } catch (FailureException refused) {
        throw new FailureException(
            "cannot make a private network ("
                + refused.getMessage()
                + "). Run it as root, or allow user namespaces: on Ubuntu 'sudo sysctl"
                + " kernel.apparmor_restrict_unprivileged_userns=0', in a container"
                + " '--cap-add SYS_ADMIN --cap-add NET_ADMIN'.",
            refused);
      }
    }
  }

  private static List<String> tried(List<String> unshare) {
    List<String> trial = new ArrayList<>(unshare);
    trial.addAll(List.of("ip", "link", "set", "dev", "lo", "up"));
    Programs.run(trial, "");
    return unshare;
  }

  /** One character a byte, so that arguments in any encoding come through unchanged. */
  private static List<String> ownArguments() {
    try {
      String all = Files.readString(Path.of("/proc/self/cmdline"), StandardCharsets.ISO_8859_1);
      return List.of(all.substring(0, all.length() - 1).split("\0", -1));
    } catch (IOException problem) {
      throw new FailureException("cannot read /proc/self/cmdline. Mount /proc.", problem);
    }
  }

  private static void exec(List<byte[]> arguments) {
    Exec libc = NativeLibraries.system(Exec.class, "Weir needs the GNU C library", "libc.so.6");
    Runtime runtime = Runtime.getRuntime(libc);
    int vectorBytes = (arguments.size() + 1) * runtime.addressSize();
    int textBytes = arguments.stream().mapToInt(word -> word.length + 1).sum();
    Pointer block = Memory.allocateDirect(runtime, vectorBytes + textBytes, true);
    long text = vectorBytes;
    for (int index = 0; index < arguments.size(); index++) {
      byte[] word = arguments.get(index);
      block.putAddress((long) index * runtime.addressSize(), block.address() + text);
      block.put(text, word, 0, word.length);
      text += word.length + 1;
    }
    libc.execvp("unshare", block);
  }
}
