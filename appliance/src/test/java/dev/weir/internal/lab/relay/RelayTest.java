package dev.weir.internal.lab.relay;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatNoException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.internal.bridge.testbed.Job;
import dev.weir.internal.bridge.testbed.Weir;
import dev.weir.internal.linux.namespace.Host;
import dev.weir.internal.linux.namespace.NetworkThread;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.net.ConnectException;
import java.net.DatagramPacket;
import java.net.DatagramSocket;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.PortUnreachableException;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import org.agrona.CloseHelper;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The relay between real sockets on loopback. */
@Timeout(60)
class RelayTest {
  private static final InetAddress LOOPBACK = InetAddress.getLoopbackAddress();

  private final List<String> log = new CopyOnWriteArrayList<>();
  private final NetworkThread here = new NetworkThread();
  private final Relay relay = new Relay(log::add);

  private HealthCheck probe;

  @AfterEach
  void close() {
    CloseHelper.close(probe);
    relay.close();
    here.close();
  }

  private InetSocketAddress listenFor(int port, boolean udp) throws IOException {
    Target target = new NamedTarget(new HostPort("localhost", port, udp), here, log::add);
    return relay.listen(here, new InetSocketAddress(LOOPBACK, 0), udp, target).address();
  }

  /** The port of a running relay that refuses while its server is down. */
  private int probedPortFor(int port, boolean udp) throws IOException {
    NamedTarget server = new NamedTarget(new HostPort("localhost", port, udp), here, log::add);
    Listener listener = relay.listen(here, new InetSocketAddress(LOOPBACK, 0), udp, server);
    probe = new HealthCheck(relay, listener, server, Duration.ofMillis(10), log::add);
    relay.start();
    probe.start();
    probe.awaitFirstTry();
    return listener.address().getPort();
  }

  private static boolean isRefused(int port) {
    try {
      new Socket(LOOPBACK, port).close();
      return false;
    } catch (IOException problem) {
      return problem instanceof ConnectException;
    }
  }

  private static boolean isRefusedOverUdp(int port) {
    try (DatagramSocket client = new DatagramSocket(0, LOOPBACK)) {
      client.connect(LOOPBACK, port);
      client.send(new DatagramPacket(new byte[2], 2));
      client.setSoTimeout(50);
      client.receive(new DatagramPacket(new byte[1], 1));
      return false;
    } catch (IOException problem) {
      return problem instanceof PortUnreachableException;
    }
  }

  private record Ends(Socket client, Socket server) implements AutoCloseable {
    @Override
    public void close() {
      CloseHelper.quietCloseAll(client, server);
    }
  }

  private Ends connect(InetAddress serverAddress) throws IOException {
    try (ServerSocket server = new ServerSocket(0, 1, serverAddress)) {
      int port = listenFor(server.getLocalPort(), false).getPort();
      relay.start();
      Ends ends = new Ends(new Socket(LOOPBACK, port), server.accept());
      ends.client.getOutputStream().write(0);
      assertThat(ends.server.getInputStream().read()).isZero();
      return ends;
    }
  }

  @Test
  void aFullHeapResetsOneConnectionAndTheNextIsCarried() throws IOException {
    try (ServerSocket server = new ServerSocket(0, 1, LOOPBACK)) {
      AtomicBoolean full = new AtomicBoolean(true);
      Target target =
          new Target() {
            @Override
            public NetworkThread network() {
              return here;
            }

            @Override
            public List<InetSocketAddress> addresses(SocketChannel accepted) {
              if (full.getAndSet(false)) {
                throw new OutOfMemoryError();
              }
              return List.of((InetSocketAddress) server.getLocalSocketAddress());
            }
          };
      InetSocketAddress any = new InetSocketAddress(LOOPBACK, 0);
      int port = relay.listen(here, any, false, target).address().getPort();
      try (Socket first = new Socket(LOOPBACK, port)) {
        first.setSoTimeout(20_000);
        relay.start();
        assertThatThrownBy(first.getInputStream()::read).hasMessage("Connection reset");
      }
      try (Ends ends = new Ends(new Socket(LOOPBACK, port), server.accept())) {
        ends.client.getOutputStream().write(7);
        assertThat(ends.server.getInputStream().read()).isEqualTo(7);
      }
    }
  }

  @Test
  void aServerAnswersAfterItsClientHasFinishedSending() throws IOException {
    try (Ends ends = connect(LOOPBACK)) {
      ends.client.getOutputStream().write(new byte[] {1, 2});
      ends.client.shutdownOutput();
      assertThat(ends.server.getInputStream().readAllBytes()).containsExactly(1, 2);
      ends.server.getOutputStream().write(3);
      ends.server.close();
      assertThat(ends.client.getInputStream().readAllBytes()).containsExactly(3);
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aResetArrivesAsAResetAfterWhatWasSent(boolean byClient) throws IOException {
    try (Ends ends = connect(LOOPBACK)) {
      Socket from = byClient ? ends.client : ends.server;
      InputStream in = (byClient ? ends.server : ends.client).getInputStream();
      from.getOutputStream().write(7);
      from.setSoLinger(true, 0);
      from.close();
      assertThat(in.read()).isEqualTo(7);
      assertThatThrownBy(in::read).hasMessageContaining("reset");
    }
  }

  @Test
  void aServerThatDoesNotReadStopsItsClientAndLosesNothing() throws IOException {
    byte[] sent = new byte[24 << 20];
    new SplittableRandom(1).nextBytes(sent);
    try (Ends ends = connect(LOOPBACK)) {
      CompletableFuture<Void> sending =
          CompletableFuture.runAsync(
              () -> {
                try (OutputStream out = ends.client.getOutputStream()) {
                  out.write(sent);
                } catch (IOException problem) {
                  throw new UncheckedIOException(problem);
                }
              });
      Job.pause(Duration.ofMillis(500));
      assertThat(sending).isNotDone();
      assertThat(Arrays.mismatch(ends.server.getInputStream().readAllBytes(), sent)).isEqualTo(-1);
      sending.join();
    }
  }

  @Test
  void aServerThatIsDownResetsItsClientsAndIsNamedOnce() throws IOException {
    try (Socket bound = new Socket()) {
      bound.bind(null);
      int port = listenFor(bound.getLocalPort(), false).getPort();
      relay.start();
      for (int count = 0; count < 2; count++) {
        assertThatThrownBy(
                () -> {
                  try (Socket client = new Socket(LOOPBACK, port)) {
                    client.getInputStream().read();
                  }
                })
            .hasMessageContaining("reset");
      }
      assertThat(log)
          .containsExactly(
              "cannot reach localhost:" + bound.getLocalPort() + ": Connection refused");
    }
  }

  @Test
  void aProbedPortRefusesWhileItsServerIsDownAndKeepsOpenConnections() throws IOException {
    int serverPort;
    try (ServerSocket free = new ServerSocket(0, 1, LOOPBACK)) {
      serverPort = free.getLocalPort();
    }
    int port = probedPortFor(serverPort, false);
    assertThat(isRefused(port)).isTrue();

    Ends ends;
    try (ServerSocket server = new ServerSocket(serverPort, 1000, LOOPBACK)) {
      Job.until(() -> !isRefused(port), () -> "the port to open");
      Socket client = new Socket(LOOPBACK, port);
      client.getOutputStream().write(1);
      ends = new Ends(client, server.accept());
      while (ends.server.getInputStream().read() != 1) {
        ends.server.close();
        ends = new Ends(client, server.accept());
      }
    }
    try (Ends open = ends) {
      Job.until(() -> isRefused(port), () -> "the port to shut");
      open.server.getOutputStream().write(2);
      assertThat(open.client.getInputStream().read()).isEqualTo(2);
    }
    String down = "cannot reach localhost:" + serverPort + ": Connection refused";
    assertThat(log).first().isEqualTo(down);
    assertThat(log).hasSize(2);
  }

  @Test
  void aProbedUdpPortRefusesWhileItsServerIsDown() throws IOException {
    int serverPort;
    try (DatagramSocket free = new DatagramSocket(0, LOOPBACK)) {
      serverPort = free.getLocalPort();
    }
    int port = probedPortFor(serverPort, true);
    assertThat(isRefusedOverUdp(port)).isTrue();

    try (DatagramSocket server = new DatagramSocket(serverPort, LOOPBACK)) {
      Job.until(() -> !isRefusedOverUdp(port), () -> "the port to open");
      assertThat(receive(server).getLength()).as("a probe").isOne();
    }
    Job.until(() -> isRefusedOverUdp(port), () -> "the port to shut");
  }

  @Test
  void aReplyStillLeavesAPortThatRefuses() throws IOException, InterruptedException {
    try (DatagramSocket server = new DatagramSocket(0, LOOPBACK);
        DatagramSocket client = new DatagramSocket(0, LOOPBACK)) {
      HostPort endpoint = new HostPort("localhost", server.getLocalPort(), true);
      Target target = new NamedTarget(endpoint, here, log::add);
      Listener listener = relay.listen(here, new InetSocketAddress(LOOPBACK, 0), true, target);
      relay.start();
      client.send(new DatagramPacket(new byte[3], 3, listener.address()));
      DatagramPacket request = receive(server);
      relay.perform(() -> assertThatNoException().isThrownBy(() -> listener.setRefusing(true)));
      server.send(request);
      assertThat(receive(client).getSocketAddress()).isEqualTo(listener.address());
      Job.until(() -> isRefusedOverUdp(listener.address().getPort()), () -> "the port to shut");
    }
  }

  @Test
  void stoppingDoesNotLookLikeTheEndOfTheData() throws IOException {
    try (Ends ends = connect(LOOPBACK)) {
      relay.close();
      assertThatThrownBy(ends.client.getInputStream()::read).hasMessageContaining("reset");
    }
  }

  @Test
  void localhostIsEitherFamily() throws IOException {
    Weir.require(Host.HAS_IPV6, "this test needs IPv6");
    InetAddress six = InetAddress.getByName("::1");
    try (Ends ends = connect(six)) {
      assertThat(ends.server.getInetAddress()).isEqualTo(six);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"127.0.0.1", "::1"})
  void eachSenderGetsItsOwnRepliesOfAnySize(String serverAddress) throws IOException {
    Weir.require(Host.HAS_IPV6, "this test needs IPv6");
    try (DatagramSocket server = new DatagramSocket(0, InetAddress.getByName(serverAddress));
        DatagramSocket first = new DatagramSocket(0, LOOPBACK);
        DatagramSocket second = new DatagramSocket(0, LOOPBACK)) {
      InetSocketAddress address = listenFor(server.getLocalPort(), true);
      relay.start();
      first.send(new DatagramPacket(new byte[60_000], 60_000, address));
      DatagramPacket large = receive(server);
      second.send(new DatagramPacket(new byte[0], 0, address));
      server.send(receive(server));
      server.send(large);
      assertThat(receive(first).getLength()).isEqualTo(60_000);
      assertThat(receive(second).getLength()).isZero();
      assertThat(log).isEmpty();
    }
  }

  @Test
  void datagramsThatFindNoRoomAreCounted() throws IOException {
    try (DatagramSocket server = new DatagramSocket(0, LOOPBACK);
        DatagramSocket client = new DatagramSocket(0, LOOPBACK)) {
      InetSocketAddress address = listenFor(server.getLocalPort(), true);
      for (int count = 0; count < 300; count++) {
        client.send(new DatagramPacket(new byte[60_000], 60_000, address));
      }
      relay.close();
      // A socket gets at most twice the 4 MiB that it asks for, which holds 140 of them.
      assertThat(relay.dropped()).isBetween(160L, 299L);
    }
  }

  private static DatagramPacket receive(DatagramSocket socket) throws IOException {
    DatagramPacket packet = new DatagramPacket(new byte[65_536], 65_536);
    socket.setSoTimeout(20_000);
    socket.receive(packet);
    return packet;
  }
}
