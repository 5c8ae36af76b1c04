/** The cases of {@code benchmarks/run}, one to a file. */
@NullMarked
package dev.weir.benchmarks.cases;

import org.jspecify.annotations.NullMarked;
