package dev.weir.internal.port;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.internal.bridge.testbed.Iperf;
import dev.weir.internal.bridge.testbed.Job;
import dev.weir.internal.bridge.testbed.Ping;
import dev.weir.internal.bridge.testbed.RunningBridge;
import dev.weir.internal.bridge.testbed.Testbed;
import dev.weir.internal.bridge.testbed.Weir;
import dev.weir.internal.linux.NativeLibraries;
import dev.weir.internal.linux.namespace.Namespace;
import dev.weir.internal.packet.FramePool;
import dev.weir.internal.packet.Side;
import dev.weir.internal.port.drivers.Drivers;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.agrona.concurrent.UnsafeBuffer;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** The DPDK driver on the system's DPDK, with virtual devices. */
class DpdkIT {
  private static final String LEFT = "net_af_packet0,iface=left";
  private static final String RIGHT = "net_af_packet1,iface=right";

  @BeforeAll
  static void requireDpdk() {
    Weir.requireRoot();
    Weir.require(
        Files.exists(NativeLibraries.folder().resolve("libweir-dpdk.so")), "this test needs DPDK");
  }

  @Test
  void tcpAndTaggedFramesCrossNetAfPacket() throws Exception {
    try (Cables cables = new Cables(1500);
        Tap client = new Tap(cables.client);
        Tap server = new Tap(cables.server)) {
      String found = cables.settings();
      try (Pump pump = new Pump(cables.middle, LEFT, RIGHT, Io.DPDK, false)) {
        assertThat(pump.wire.description()).isEqualTo("DPDK (net_af_packet)");
        List<byte[]> awkward =
            Samples.awkward().stream()
                .map(frame -> Arrays.copyOf(frame, Math.min(frame.length, 1500)))
                .toList();
        client.assertReaches(server, awkward);
        // Each fits the ring, which so cannot overflow while the pump waits for a CPU.
        for (int transfer = 0; transfer < 8; transfer++) {
          Transfers.assertTcpArrives(cables, cables.server.address(), 400_001);
        }
        Transfers.assertTcpArrives(cables, cables.server.address6(), 100_001);
        // The ring has gone round since, and the first tap is full of TCP.
        try (Tap fresh = new Tap(cables.server)) {
          client.assertReaches(fresh, awkward);
        }
        assertThat(pump.dropped()).isZero();

        pump.paused = true;
        long before = pump.forwarded;
        int sent = client.send(Samples.flows(2000, 64));
        pump.paused = false;
        Job.until(() -> pump.forwarded - before + pump.dropped() >= sent, () -> "the count");
        assertThat(pump.dropped()).as("beyond a ring of 512").isBetween(1400L, 1600L);
      }
      assertThat(cables.settings()).isEqualTo(found);
    }
  }

  @Test
  void theBridgeDelaysRealTcpWithTheEalArgumentsGiven() {
    try (Testbed testbed = new Testbed()) {
      String options =
          "--io dpdk --client net_af_packet0,iface=client --server net_af_packet7 --delay 5ms --rate 20Mbit";
      String eal = " --eal=--vdev=net_af_packet7,iface=server";
      try (RunningBridge bridge = testbed.bridge((options + eal).split(" "))) {
        assertThat(Ping.across(testbed, 5).tripsMs()).hasSize(5).allMatch(trip -> trip >= 10);
        assertThat(new Iperf(testbed, 5201, 2).megabits(0, 2)).isBetween(8.0, 20.0);
        assertThat(bridge.stop().io()).isEqualTo("dpdk");
      }
      Job.Result refused =
          testbed.weir(
              "bridge",
              "--io",
              "dpdk",
              "--client",
              "net_null0",
              "--server",
              "net_null1",
              "--eal",
              "--no-such");
      assertThat(refused.status()).isEqualTo(2);
      assertThat(refused.err()).contains("correct --eal");
      assertThat(refused.out()).isEmpty();
    }
  }

  @Test
  void badDevicesAreExplained() {
    try (Cables cables = new Cables(1500)) {
      assertMistake(cables, "net_af_packet0,iface=lift", "there is no port 'lift'");
      assertMistake(cables, "net_af_packet1,iface=left", "are both net_af_packet1");
      assertMistake(cables, "net_af_packet0,iface=right", "are both right");
      assertMistake(cables, "net_nonsense0", "DPDK cannot make the device net_nonsense0");
      assertMistake(cables, LEFT + ",qpairs=2", "lose or cut frames with qpairs=2");
      assertMistake(cables, LEFT + ",framesz=1024", "lose or cut frames with framesz=1024");
      cables.middle.ip("link set left mtu 9000");
      assertMistake(cables, LEFT, "DPDK would cut the frames of left");
    }
  }

  /** net_ring gives back the very mbufs that it was sent, and holds 1,023. */
  @Test
  void chainedFramesAreHeldInPlaceAndAFullRingLosesNothing() {
    PortOptions options =
        new PortOptions(
            "net_ring0",
            "net_null0",
            Io.DPDK,
            XdpMode.AUTO,
            32 << 20,
            false,
            false,
            "",
            line -> {});
    try (Namespace namespace = new Namespace()) {
      FramePool pool =
          Cables.inside(
              namespace,
              () -> {
                try (PortPair wire = Drivers.open(options)) {
                  fillAndEmpty(wire);
                  return wire.pool();
                }
              });
      assertThat(pool.source().available()).isEqualTo(pool.layout().segments());
    }
  }

  private static void fillAndEmpty(PortPair wire) {
    FramePool pool = wire.pool();
    List<Integer> sent = new ArrayList<>();
    int[] frames = new int[1];
    for (boolean taken = true; taken; ) {
      byte[] bytes = sample(sent.size());
      frames[0] = pool.allocate(bytes.length);
      pool.write(frames[0], 0, new UnsafeBuffer(bytes), 0, bytes.length);
      taken = wire.port(Side.CLIENT).transmit(frames, 0, 1) == 1;
      sent.add(frames[0]);
    }
    pool.free(sent.remove(sent.size() - 1));
    assertThat(sent).hasSize(1023);
    for (int i = 0; i < sent.size(); i++) {
      assertThat(wire.port(Side.CLIENT).receive(frames, 1)).isOne();
      assertThat(frames[0]).as("the same mbuf").isEqualTo(sent.get(i));
      byte[] bytes = new byte[pool.length(frames[0])];
      pool.read(frames[0], 0, new UnsafeBuffer(bytes), 0, bytes.length);
      assertThat(bytes).isEqualTo(sample(i));
      pool.free(frames[0]);
    }
  }

  private static byte[] sample(int number) {
    return Samples.udp(number, number % 3 == 0 ? 9014 : 64);
  }

  private static void assertMistake(Cables cables, String client, String words) {
    assertThatThrownBy(() -> new Pump(cables.middle, client, RIGHT, Io.DPDK, false))
        .cause()
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContaining(words);
  }
}
