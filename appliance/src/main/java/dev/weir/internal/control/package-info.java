/**
 * Changing and watching a running bridge: {@link dev.weir.internal.control.ControlClient} at one
 * end of the socket, and the rules of apply, rollback and TTL at the other.
 */
@NullMarked
package dev.weir.internal.control;

import org.jspecify.annotations.NullMarked;
