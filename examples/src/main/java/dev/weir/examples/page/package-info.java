/** Writes docs/simulations.md; {@code bin/simulations} runs it. */
@NullMarked
package dev.weir.examples.page;

import org.jspecify.annotations.NullMarked;
