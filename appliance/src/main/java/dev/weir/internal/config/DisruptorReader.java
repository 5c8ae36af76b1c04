package dev.weir.internal.config;

import dev.weir.internal.filter.FilterCompiler;

/** Reads flow-disruptor files. */
final class DisruptorReader {
  private DisruptorReader() {}

  static boolean recognises(String text) {
    return text.startsWith("profile {");
  }

  static Reading read(String file, String text, FilterCompiler filters) {
    throw new InputException(file, 0, "this version does not read flow-disruptor files");
  }
}
