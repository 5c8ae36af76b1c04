/**
 * Streaming readers and writers of pcap and pcapng files. Their memory does not grow with the file,
 * and they need no native library.
 */
@NullMarked
package dev.weir.internal.record.pcap;

import org.jspecify.annotations.NullMarked;
