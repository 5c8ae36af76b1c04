/** A bridge's answers as text for a terminal. Users' words in them cannot steer it. */
@NullMarked
package dev.weir.internal.control.view;

import org.jspecify.annotations.NullMarked;
