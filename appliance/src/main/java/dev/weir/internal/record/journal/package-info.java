/**
 * The journal: a run's inputs and digests, in Chronicle Queue. Each recorder process writes a part
 * of its own, so that none ever opens what a killed one left.
 */
@NullMarked
package dev.weir.internal.record.journal;

import org.jspecify.annotations.NullMarked;
