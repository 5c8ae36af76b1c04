package dev.weir.internal.engine;

import static dev.weir.internal.engine.Dissection.sealed;
import static dev.weir.internal.engine.Packet.ACK;
import static dev.weir.internal.engine.Packet.tcp;
import static dev.weir.internal.engine.Packet.udp;
import static dev.weir.internal.engine.Rig.SECOND;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.internal.engine.stats.Cause;
import dev.weir.internal.packet.Side;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A NAT that forgets, and one that rebinds. */
class NatTest {
  private static final long CLIENT = 0x0a000001;

  private static Rig.Sent last(Rig rig) {
    return rig.drain().sent.get(rig.sent.size() - 1);
  }

  private static Dissection sendUp(Rig rig, Packet packet, long atNs) {
    rig.accept(sealed(packet), Side.CLIENT, atNs);
    return Dissection.of(last(rig));
  }

  @ParameterizedTest
  @CsvSource({"port,false,6", "port,true,17", "address,false,17", "address,true,6"})
  void afterARebindTheServerReachesTheClientOnlyByItsAlias(
      String what, boolean ipv6, int protocol) {
    IntFunction<Packet> from =
        port -> (protocol == 6 ? tcp(port, 443, ACK) : udp(port, 443)).ipv6(ipv6).length(201);
    try (Rig rig = Rig.with("events: [{at: 2s, every: 2s, rebind: " + what + "}]")) {
      assertThat(sendUp(rig, from.apply(40_000), 0).sourcePort()).isEqualTo(40_000);
      Packet stale = from.apply(40_000);
      for (long atNs : List.of(2 * SECOND, 4 * SECOND)) {
        Dissection seen = sendUp(rig, from.apply(40_000), atNs);
        assertThat(seen.checksumsHold()).isTrue();
        assertThat(seen.sourcePort() != 40_000).isEqualTo(what.equals("port"));
        assertThat(seen.source() != CLIENT).isEqualTo(what.equals("address"));
        Packet alias = from.apply(seen.sourcePort()).from(seen.source());
        rig.accept(sealed(alias.back()), Side.SERVER, atNs);
        assertThat(last(rig).bytes()).isEqualTo(sealed(from.apply(40_000).back()));
        rig.down(stale, atNs);
        stale = alias.back();
      }
      assertThat(rig.lost).map(Rig.Lost::cause).containsExactly(Cause.NO_MAPPING, Cause.NO_MAPPING);
      assertThat(rig.summary().flows().created()).isOne();
    }
  }

  @Test
  void aSilentFlowGetsNoAnswerAndComesBackFromAnotherPort() {
    try (Rig rig = Rig.with("nat: {idle: 30s}")) {
      rig.down(udp(1000, 9), 0);
      rig.up(udp(1000, 9), SECOND);
      rig.down(udp(1000, 9), 31 * SECOND - 1);
      rig.down(udp(1000, 9), 61 * SECOND - 1);
      assertThat(rig.lostNumbers()).as("unasked, and too late").containsExactly(1L, 4L);
      assertThat(Dissection.of(rig.sent.get(0)).sourcePort()).isEqualTo(1000);
      int port = sendUp(rig, udp(1000, 9), 62 * SECOND).sourcePort();
      rig.down(udp(port, 9), 63 * SECOND);
      assertThat(port).isNotEqualTo(1000);
      assertThat(Dissection.of(last(rig)).destinationPort()).isEqualTo(1000);
    }
  }

  @Test
  void aMappingLastsAsLongAsItIsAskedTo() {
    try (Rig rig = Rig.with("nat: {idle: 1h}")) {
      rig.up(udp(1000, 9), 0);
      rig.down(udp(1000, 9), 3599 * SECOND);
      assertThat(rig.drain().numbers()).containsExactly(1L, 2L);
    }
  }

  @Test
  void anAliasOutlivesItsProfileAndMakesWayForAClientsOwnPort() {
    try (Rig rig = Rig.with("events: [{at: 1s, rebind: port}]")) {
      rig.up(udp(1000, 9), 0);
      int port = sendUp(rig, udp(1000, 9), SECOND).sourcePort();
      rig.apply("profiles: []", SECOND);
      assertThat(sendUp(rig, udp(1000, 9), SECOND).sourcePort()).isEqualTo(port);
      rig.up(udp(port, 9), SECOND);
      rig.down(udp(port, 9), SECOND);
      assertThat(Dissection.of(last(rig)).destinationPort()).isEqualTo(port);
      assertThat(sendUp(rig, udp(1000, 9), SECOND).sourcePort()).isNotIn(1000, port);
    }
  }

  @ParameterizedTest
  @CsvSource({"port,200,1,0", "address,55,0,1"})
  void flowsThatWantOneAliasEachGetTheirOwn(String what, int flows, int portStep, int hostStep) {
    List<Packet> sent =
        IntStream.range(0, flows)
            .mapToObj(index -> udp(5060 + portStep * index, 9).from(CLIENT + 2 + hostStep * index))
            .toList();
    String yaml = Rig.profile("random: same, events: [{at: 1s, rebind: " + what + "}]");
    try (Rig rig = new Rig(256, 8192, 1).apply(yaml, 0)) {
      sent.forEach(packet -> rig.up(packet, 0));
      assertThat(sent.stream().map(packet -> sendUp(rig, packet, SECOND)).toList())
          .allMatch(seen -> seen.sourcePort() >= 10_000 || (seen.source() & 0xff) >= 200)
          .map(seen -> seen.source() + ":" + seen.sourcePort())
          .doesNotHaveDuplicates();
    }
  }

  @Test
  void whoGetsAContestedAliasDoesNotDependOnOtherTraffic() {
    assertThat(aliasOfTheOlderFlow(true)).isEqualTo(aliasOfTheOlderFlow(false));
  }

  private static int aliasOfTheOlderFlow(boolean otherTraffic) {
    String profiles =
        "profiles: [{name: a, match: port 9, random: same%s}, {name: b, idle_timeout: 1s}]";
    try (Rig rig = Rig.of(profiles.formatted(""))) {
      if (otherTraffic) {
        rig.up(udp(1000, 53), 0);
      }
      rig.up(udp(1000, 9), 0);
      // It takes the other traffic's place in the table, ahead of the older flow.
      rig.up(udp(1001, 9), 20 * SECOND);
      rig.apply(profiles.formatted(", events: [{at: 1s, clock: run, rebind: port}]"), 20 * SECOND);
      int port = sendUp(rig, udp(1000, 9), 22 * SECOND).sourcePort();
      assertThat(port).isNotEqualTo(1000);
      return port;
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void anIcmpErrorQuotesWhatTheClientSent(boolean ipv6) {
    String events = "events: [{at: 1s, rebind: address}, {at: 1s, rebind: port}]";
    try (Rig rig = Rig.with("match: udp, up: {mtu: {size: 1280, oversize: icmp}}, " + events)) {
      Packet sent = udp(1000, 9).ipv6(ipv6);
      rig.up(sent, 0);
      long alias = sendUp(rig, sent, SECOND).source();
      byte[] quote = Arrays.copyOfRange(last(rig).bytes(), 14, 100);
      Packet error =
          Packet.icmp(ipv6, ipv6 ? 1 : 3).from(alias).back().ports(ipv6 ? 0x104 : 0x303, 0);
      rig.accept(sealed(error.payload(quote)), Side.SERVER, SECOND);
      Dissection passed = Dissection.of(last(rig));
      assertThat(passed.checksumsHold()).isTrue();
      assertThat(passed.destination()).isEqualTo(CLIENT);
      assertThat(sealed(sent)).endsWith(passed.quote());
      assertThat(sealed(sent.length(1400))).containsSequence(sendUp(rig, sent, SECOND).quote());
    }
  }
}
