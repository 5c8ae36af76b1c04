package dev.weir.internal.control.socket;

import java.time.Duration;

/**
 * What clients may cost the bridge.
 *
 * @param clients connections at once; one more replaces the one that has been silent longest
 * @param requestBytes the longest line
 * @param bufferedBytes the long lines of all clients together
 * @param idle how long a client may take to send a whole request, or to read a whole reply
 */
public record Bounds(int clients, int requestBytes, int bufferedBytes, Duration idle) {
  public static final Bounds DEFAULT = new Bounds(64, 16 << 20, 32 << 20, Duration.ofSeconds(30));
}
