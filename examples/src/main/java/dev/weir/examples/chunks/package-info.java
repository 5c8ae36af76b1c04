/**
 * A small protocol that pulls a file's chunks across relays, written against Weir's public API.
 *
 * <p>Nobody knows where a file is. A request spreads outward for a few hops and leaves a trail, and
 * the first node that has the chunk sends it back along the trail, where every relay caches it.
 * {@link dev.weir.examples.chunks.Relay} is that protocol, and {@link
 * dev.weir.examples.chunks.Fetcher} pulls one file with it.
 */
@NullMarked
package dev.weir.examples.chunks;

import org.jspecify.annotations.NullMarked;
