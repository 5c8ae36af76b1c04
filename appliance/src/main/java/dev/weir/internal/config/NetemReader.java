package dev.weir.internal.config;

/** Reads netem strings. */
final class NetemReader {
  private NetemReader() {}

  static Reading read(String netem, NamedFiles files) {
    throw new InputException("--netem", 0, "this version does not read netem strings");
  }
}
