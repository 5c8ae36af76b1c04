/** Lines over a Unix socket: who may connect, and the bounds on what a client can cost. */
@NullMarked
package dev.weir.internal.control.socket;

import org.jspecify.annotations.NullMarked;
