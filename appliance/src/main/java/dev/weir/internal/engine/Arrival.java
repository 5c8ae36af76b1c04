package dev.weir.internal.engine;

import dev.weir.internal.packet.FlowKey;
import dev.weir.internal.packet.Headers;

/** One frame of a batch, parsed and keyed, on its way to its flow. Reused. */
final class Arrival extends FlowKey {
  final Headers headers = new Headers();
  int frame;
  int side;
  int tcpFlags;
  int hash;
  boolean parsed;
}
