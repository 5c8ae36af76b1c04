/** Tools of the build, which are not shipped: manuals written from the command tree. */
@NullMarked
package dev.weir.packaging;

import org.jspecify.annotations.NullMarked;
