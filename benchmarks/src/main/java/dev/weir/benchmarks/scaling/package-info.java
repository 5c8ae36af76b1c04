/** Jobs that can be made in any size, to show how Weir's cost grows with its input. */
@NullMarked
package dev.weir.benchmarks.scaling;

import org.jspecify.annotations.NullMarked;
