/** What the cases share: rounds and their statistics, private networks, and the programs run. */
@NullMarked
package dev.weir.benchmarks.harness;

import org.jspecify.annotations.NullMarked;
