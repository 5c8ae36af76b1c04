/**
 * The evidence that a run leaves: its folder, and the means to read, replay and explain it. All
 * Chronicle code is in {@code journal}.
 */
@NullMarked
package dev.weir.internal.record;

import org.jspecify.annotations.NullMarked;
