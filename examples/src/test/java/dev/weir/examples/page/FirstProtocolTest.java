package dev.weir.examples.page;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.weir.api.Message;
import dev.weir.api.Node;
import dev.weir.api.Packet;
import dev.weir.api.Protocol;
import dev.weir.api.Result;
import dev.weir.api.Simulation;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.Test;

/** The smallest use of the API, as docs/simulating.md shows it. */
class FirstProtocolTest {
  record Neighbourly(Node node) implements Protocol {
    @Override
    public void onMessage(Message message) {
      byte[] bytes = ByteBuffer.allocate(message.size()).putInt(message.id()).array();
      node.link(message.to()).send(bytes);
      node.after(Duration.ofMillis(50), () -> node.link(message.to()).send(bytes));
    }

    @Override
    public void onReceive(Packet packet) {
      node.deliver(ByteBuffer.wrap(packet.bytes()).getInt());
    }
  }

  @Test
  void sendingTwiceMakesUpForMostLoss() {
    Result result =
        Simulation.parse(
                """
                links: [{line: [a, b], delay: 10ms, loss: 10%}]
                traffic: [{from: a, to: b}]
                """)
            .protocol(Neighbourly::new)
            .trials(10_000)
            .run();

    assertEquals(0.99, result.delivery().ratio(), 0.005);
  }

  @Test
  void theManualShowsThisCode() throws IOException {
    Path root = Path.of(System.getProperty("weir.root"));
    String source = "examples/src/test/java/" + getClass().getName().replace('.', '/') + ".java";
    String shown =
        Files.readString(root.resolve("docs/simulating.md")).split("```java")[1].split("```")[0];

    assertThat(Files.readString(root.resolve(source))).containsIgnoringWhitespaces(shown);
  }
}
