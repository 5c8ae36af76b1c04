/**
 * Readers that turn what users write into profiles, and say where a mistake is; and the units,
 * words and columns in which every command answers.
 */
@NullMarked
package dev.weir.internal.config;

import org.jspecify.annotations.NullMarked;
