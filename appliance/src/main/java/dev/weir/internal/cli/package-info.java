/** The commands: options in, wiring, results out. No logic of its own lives here. */
@NullMarked
package dev.weir.internal.cli;

import org.jspecify.annotations.NullMarked;
