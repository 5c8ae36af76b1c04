package dev.weir.internal.sim;

import dev.weir.api.Message;
import dev.weir.api.Node;
import dev.weir.api.Packet;
import dev.weir.api.Protocol;
import dev.weir.api.Result;
import dev.weir.api.Simulation;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.function.Consumer;

/** What the simulator's tests share. */
final class Topologies {
  private Topologies() {}

  static Result run(String yaml) {
    return Simulation.parse(yaml).run();
  }

  static Result.Latency latency(Result result) {
    return result.delivery().latency().orElseThrow();
  }

  /** Node a does something at time 0, and the other nodes take what arrives. */
  static Simulation scripted(String yaml, Consumer<Node> atA, Consumer<Packet> elsewhere) {
    return Simulation.parse(yaml)
        .protocol(
            node -> {
              if (node.name().equals("a")) {
                node.after(Duration.ZERO, () -> atA.accept(node));
              }
              return elsewhere::accept;
            });
  }

  /** Sends each message straight to a neighbour. */
  record Direct(Node node) implements Protocol {
    @Override
    public void onMessage(Message message) {
      node.link(message.to())
          .send(ByteBuffer.allocate(message.size()).putInt(message.id()).array());
    }

    @Override
    public void onReceive(Packet packet) {
      node.deliver(ByteBuffer.wrap(packet.bytes()).getInt());
    }
  }
}
