/** {@code weir explain}: the fates from a replay, added up or told step by step. */
@NullMarked
package dev.weir.internal.record.explain;

import org.jspecify.annotations.NullMarked;
