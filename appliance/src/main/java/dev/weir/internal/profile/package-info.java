/**
 * What the user asked for, as immutable records that validate themselves. A constructor refuses a
 * bad value with an {@link IllegalArgumentException} in words for the user; a reader adds the
 * place.
 */
@NullMarked
package dev.weir.internal.profile;

import org.jspecify.annotations.NullMarked;
