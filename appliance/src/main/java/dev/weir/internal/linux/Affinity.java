package dev.weir.internal.linux;

import dev.weir.internal.packet.FailureException;
import java.io.File;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Objects;
import java.util.stream.Stream;

/** Which CPUs the calling thread runs on. Threads that it starts afterwards inherit the choice. */
public final class Affinity {
  private static final int MASK_BYTES = 1024;
  private static final int SELF = 0;

  private Affinity() {}

  /** The CPUs that the calling thread may use now. */
  public static BitSet allowed() {
    byte[] mask = new byte[MASK_BYTES];
    Native.check(Native.shim().getAffinity(mask, mask.length), "read the CPU affinity");
    return BitSet.valueOf(mask);
  }

  /** Lets the calling thread use these CPUs, such as an earlier {@link #allowed}. */
  public static void allow(BitSet cpus) {
    Native.check(set(SELF, cpus), "set the CPU affinity");
  }

  /** Pins the calling thread, and no other, to one CPU, which may be an isolated one. */
  public static void pin(int cpu) {
    if (!tryPin(cpu)) {
      throw new FailureException(
          "CPU " + cpu + " is offline, absent or not allowed; give --cpu one of " + allowed());
    }
  }

  /**
   * Keeps every thread of this process and of its children to the rest of {@code allowed}, if there
   * is any. The scheduler would otherwise lend them a packet thread's CPU for milliseconds at a
   * time.
   */
  public static void vacate(int cpu, BitSet allowed) {
    BitSet others = (BitSet) allowed.clone();
    others.clear(cpu);
    if (others.isEmpty()) {
      return;
    }
    ProcessHandle self = ProcessHandle.current();
    Stream.concat(Stream.of(self), self.children())
        .map(process -> new File("/proc/" + process.pid() + "/task").list())
        .filter(Objects::nonNull)
        .flatMap(Stream::of)
        // It fails only for a thread that has just ended.
        .forEach(thread -> set(Integer.parseInt(thread), others));
  }

  /**
   * The CPU for a packet thread when the user names none: the highest isolated one that this
   * process may use, else the highest allowed one, since CPU 0 takes most housekeeping.
   */
  public static int preferredCpu() {
    BitSet allowed = allowed();
    BitSet isolated = isolated();
    for (int cpu = isolated.length() - 1; cpu >= 0; cpu = isolated.previousSetBit(cpu - 1)) {
      if (tryPin(cpu)) {
        allow(allowed);
        return cpu;
      }
    }
    return allowed.length() - 1;
  }

  /** The CPUs that {@code isolcpus} keeps the scheduler away from. */
  public static BitSet isolated() {
    return parseList(KernelFiles.text(Path.of("/sys/devices/system/cpu/isolated")).orElse(""));
  }

  /** Reads the kernel's list form, such as {@code 2-3,6}. */
  public static BitSet parseList(String list) {
    BitSet cpus = new BitSet();
    for (String range : list.strip().split(",")) {
      if (!range.isEmpty()) {
        String[] ends = range.split("-");
        cpus.set(Integer.parseInt(ends[0]), Integer.parseInt(ends[ends.length - 1]) + 1);
      }
    }
    return cpus;
  }

  private static boolean tryPin(int cpu) {
    if (cpu < 0 || cpu >= MASK_BYTES * Byte.SIZE) {
      return false;
    }
    BitSet only = new BitSet();
    only.set(cpu);
    return set(SELF, only) == 0;
  }

  private static int set(int thread, BitSet cpus) {
    return Native.shim()
        .setAffinity(thread, Arrays.copyOf(cpus.toByteArray(), MASK_BYTES), MASK_BYTES);
  }
}
