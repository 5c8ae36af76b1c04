/**
 * Everything that calls native code: the port drivers behind {@link dev.weir.internal.linux.Wire},
 * libpcap and thread affinity.
 */
@NullMarked
package dev.weir.internal.linux;

import org.jspecify.annotations.NullMarked;
