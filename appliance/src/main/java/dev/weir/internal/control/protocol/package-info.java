/** The control protocol's messages, field for field as docs/control.md gives them. */
@NullMarked
package dev.weir.internal.control.protocol;

import org.jspecify.annotations.NullMarked;
