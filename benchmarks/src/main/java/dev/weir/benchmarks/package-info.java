/** The programs that {@code benchmarks/run} starts: the harness, and those that it measures. */
@NullMarked
package dev.weir.benchmarks;

import org.jspecify.annotations.NullMarked;
