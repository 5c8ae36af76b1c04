package dev.weir.internal.record.journal;

/**
 * The engine's digest at one moment. A live engine may then be between two things that are due at
 * the same time.
 *
 * @param received how many frames had been accepted
 */
public record Checkpoint(long timeNs, long received, long digest) {}
