/** Readers that turn what users write into profiles, and say where a mistake is. */
@NullMarked
package dev.weir.internal.config;

import org.jspecify.annotations.NullMarked;
