package dev.weir.internal.record.journal;

import dev.weir.internal.engine.Capacities;

/**
 * What a replay needs to build the same engine.
 *
 * @param segmentBytes how much of a frame one buffer of the pool holds
 */
public record Setup(int maxFlows, int holdSegments, int segmentBytes) {
  public Capacities capacities() {
    return new Capacities(maxFlows, holdSegments);
  }
}
