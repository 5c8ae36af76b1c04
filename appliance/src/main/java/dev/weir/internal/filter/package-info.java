/** Compiled pcap filters: a validator and an interpreter for classic BPF. */
@NullMarked
package dev.weir.internal.filter;

import org.jspecify.annotations.NullMarked;
