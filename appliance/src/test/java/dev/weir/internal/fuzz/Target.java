package dev.weir.internal.fuzz;

import java.util.List;
import java.util.Locale;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** What can be fuzzed: each parser, with the inputs to start from. */
enum Target {
  FRAMES(BinaryTargets::frames, Seeds::frames),
  OFFLOAD(BinaryTargets::offload, Seeds::offloaded),
  BPF(BinaryTargets::bpf, Seeds::programs),
  CAPTURES(BinaryTargets::capture, Seeds::captures),
  UNITS(TextTargets::units, () -> Seeds.texts("1.5ms", "10 Mbps", "64KiB", "1e-3%", "3p")),
  TRACES(TextTargets::numbers, () -> Seeds.texts("0\n3\r\n3\n10\n", "# a\n-8192 0 8192")),
  NETEM(TextTargets::netem, Seeds::netem),
  YAML(TextTargets::profile, () -> Seeds.files("examples", ".yaml")),
  DISRUPTOR(TextTargets::profile, () -> Seeds.files("examples", ".conf")),
  TOPOLOGY(TextTargets::topology, () -> Seeds.files("simulations", ".yaml")),
  CONTROL(TextTargets::control, Seeds::requests);

  private final Consumer<byte[]> parser;
  private final Supplier<List<byte[]>> seeds;

  Target(Consumer<byte[]> parser, Supplier<List<byte[]>> seeds) {
    this.parser = parser;
    this.seeds = seeds;
  }

  static Target named(String name) {
    return valueOf(name.toUpperCase(Locale.ROOT));
  }

  List<byte[]> seeds() {
    return seeds.get();
  }

  /** Throws when the input shows a fault. */
  void feed(byte[] input) {
    parser.accept(input);
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
