/**
 * The two drivers that use the kernel's sockets, AF_XDP and AF_PACKET. The packet thread reads and
 * writes their rings directly, and calls the shim only to make the kernel send. A second thread
 * watches the links, and replaces a port's sockets when they no longer fit it.
 */
@NullMarked
package dev.weir.internal.linux.socket;

import org.jspecify.annotations.NullMarked;
