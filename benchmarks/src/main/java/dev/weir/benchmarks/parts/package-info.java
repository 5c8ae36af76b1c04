/** JMH benchmarks of the packet path's parts: {@code benchmarks/run parts}. */
@NullMarked
package dev.weir.benchmarks.parts;

import org.jspecify.annotations.NullMarked;
