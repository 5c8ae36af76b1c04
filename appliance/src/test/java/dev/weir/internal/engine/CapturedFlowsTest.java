package dev.weir.internal.engine;

import static dev.weir.internal.engine.Packet.ACK;
import static dev.weir.internal.engine.Packet.FIN;
import static dev.weir.internal.engine.Packet.SYN;
import static dev.weir.internal.engine.Packet.tcp;
import static dev.weir.internal.engine.Packet.udp;
import static dev.weir.internal.engine.Rig.MS;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.internal.bridge.testbed.Cli;
import dev.weir.internal.bridge.testbed.Job;
import dev.weir.internal.cli.Main;
import dev.weir.internal.fuzz.ChildJvm;
import dev.weir.internal.record.Captures;
import dev.weir.internal.record.Captures.Seen;
import dev.weir.internal.record.pcap.CaptureInterface;
import dev.weir.internal.record.pcap.LinkType;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What {@code impair} makes of a capture's flows, and what it says when there is none. */
class CapturedFlowsTest {
  @TempDir Path folder;
  private final List<Seen> in = new ArrayList<>();

  private void add(long atMs, Packet packet) {
    byte[] bytes = packet.bytes();
    add(atMs, bytes, bytes.length);
  }

  private void add(long atMs, byte[] bytes, int kept) {
    CaptureInterface source = CaptureInterface.of(LinkType.ETHERNET);
    in.add(new Seen(atMs * MS, Arrays.copyOf(bytes, kept), bytes.length, source, ""));
  }

  private Object[] command(String... options) {
    Path input = Captures.write(folder.resolve("in.pcap"), in);
    return Stream.concat(Stream.of("impair", input, folder.resolve("out.pcap")), Stream.of(options))
        .toArray();
  }

  private List<Seen> impair(String... options) {
    Cli.run(command(options)).succeeded();
    return Captures.read(folder.resolve("out.pcap"));
  }

  private List<Long> timesMs(String... options) {
    return impair(options).stream().map(seen -> seen.timeNs() / MS).toList();
  }

  private String recorded() {
    return "--out=" + folder.resolve("run");
  }

  private JsonNode replay(String... options) {
    return Cli.json(
        Stream.concat(Stream.of("replay", folder.resolve("run")), Stream.of(options)).toArray());
  }

  @ParameterizedTest
  @ValueSource(strings = {"0ms", "10ms", "25ms"})
  void bothLegsAreMeasuredAsTheyWereCaptured(String delay) {
    add(0, tcp(1, 80, SYN));
    add(20, tcp(1, 80, SYN | ACK).back());
    add(50, tcp(1, 80, ACK));
    add(1000, tcp(1, 80, ACK).length(100));
    add(1020, tcp(1, 80, ACK).length(100).back());
    assertThat(timesMs("--target-rtt=100ms", "--delay=" + delay, recorded()))
        .endsWith(1025L, 1045L);
    assertThat(replay().at("/replay/status").asText()).isEqualTo("match");
    assertThat(replay("--target-rtt=40ms").at("/profiles/0/target_rtt/above").asInt()).isOne();
  }

  @Test
  void twoHostsAgreeOnWhichIsTheClient() {
    add(0, udp(0, 135 << 8).protocol(58).ipv6(true).back());
    add(0, udp(5004, 7000).ipv6(true));
    add(100, udp(8000, 6004).ipv6(true).back());
    add(200, tcp(22, 5000, SYN).ipv6(true).back());
    add(300, tcp(5000, 80, SYN | ACK).from(7).back());
    add(400, udp(1, 2).from(7));
    add(500, tcp(5000, 443, ACK).from(8).back());
    add(600, udp(1, 2).from(8));
    assertThat(timesMs("--up-delay=1ms", "--down-delay=5ms"))
        .containsExactly(0L, 1L, 105L, 205L, 305L, 401L, 505L, 601L);
  }

  @Test
  void aHostThatTalksToItselfIsJudgedFlowByFlow() {
    long itself = 0x0a000002;
    add(0, udp(9, 5).from(itself));
    add(100, udp(5, 9).from(itself));
    add(200, udp(5, 7).from(itself));
    assertThat(timesMs("--up-delay=1ms", "--down-delay=5ms")).containsExactly(1L, 105L, 201L);
  }

  @ParameterizedTest
  @CsvSource({"false, 0, 1460", "true, 0, 1440", "false, 1000, 1000", "false, 8960, 8960"})
  void aFrameFromBeforeTsoIsCutToTheMss(boolean ipv6, int announced, int mss) {
    add(0, syn(tcp(1, 80, SYN).ipv6(ipv6), announced == 0 ? 0 : 9000), ipv6 ? 78 : 58);
    add(0, syn(tcp(1, 80, SYN | ACK).ipv6(ipv6).back(), announced), ipv6 ? 78 : 58);
    int head = ipv6 ? 74 : 54;
    byte[] whole = tcp(1, 80, ACK | FIN).ipv6(ipv6).sequence(7).length(head + 20_000).bytes();
    add(1, whole, whole.length);
    List<Seen> out = impair("--mtu=" + (mss + head - 14));

    ByteArrayOutputStream payload = new ByteArrayOutputStream();
    for (Seen segment : out.subList(2, out.size())) {
      byte[] bytes = segment.bytes();
      assertThat(ByteBuffer.wrap(bytes).getInt(head - 16)).isEqualTo(7 + payload.size());
      assertThat(bytes.length - head).isEqualTo(Math.min(mss, 20_000 - payload.size()));
      assertThat(Packet.sum(bytes, ipv6 ? 22 : 26, bytes.length, 6 + bytes.length - head + 20))
          .isEqualTo(0xffff);
      payload.write(bytes, head, bytes.length - head);
      assertThat(bytes[head - 7]).isEqualTo((byte) (payload.size() == 20_000 ? ACK | FIN : ACK));
    }
    assertThat(payload.toByteArray()).isEqualTo(Arrays.copyOfRange(whole, head, whole.length));
  }

  /** A SYN with four bytes of options, which announce an MSS unless that is 0. */
  private static byte[] syn(Packet packet, int mss) {
    int option = mss == 0 ? 0x01010101 : 0x02040000 | mss;
    byte[] bytes = packet.payload(ByteBuffer.allocate(4).putInt(option).array()).bytes();
    bytes[bytes.length - 12] = 0x60;
    return bytes;
  }

  @Test
  void segmentsShowOnlyWhatWasCapturedAndARealJumboFrameStaysWhole() {
    add(0, tcp(1, 80, ACK).length(54 + 4000).bytes(), 1600);
    ByteBuffer jumbo = ByteBuffer.wrap(tcp(2, 80, ACK).length(9014).bytes());
    jumbo.putShort(50, (short) ~Packet.sum(jumbo.array(), 26, 9014, 6 + 8980));
    add(1, jumbo.array(), 9014);
    assertThat(impair("--delay=1ms"))
        .extracting(seen -> seen.bytes().length + " of " + seen.wireLength())
        .containsExactly("1514 of 1514", "140 of 1514", "54 of 1134", "9014 of 9014");
  }

  @Test
  void aFragmentThatWaitedForItsFirstIsRecordedWithItsFlow() {
    add(0, udp(7, 7).fragment(1, 800, false));
    add(1, udp(1, 9000).fragment(1, 0, true));
    assertThat(timesMs("--delay=50ms", "--match=udp port 9000", "--capture", recorded()))
        .containsExactly(51L, 51L);
    assertThat(replay().at("/replay/status").asText()).isEqualTo("match");
    assertThat(Captures.read(folder.resolve("run/captures/flow-1-client.pcapng"))).hasSize(2);
    assertThat(Cli.json("explain", folder.resolve("run")).at("/flows/0/received").asInt())
        .isEqualTo(2);
  }

  @Test
  @Tag("slow")
  void theTableGrowsUnlessItIsGivenABound() throws IOException {
    for (int frame = 0; frame < 140_000; frame++) {
      add(frame / 50, udp(1, 2).from(frame % 70_000).length(0));
    }
    String text = "profiles: [{events: [{at: 1s, both: {blackout: true}}]}]";
    String profile = "--profile=" + Files.writeString(folder.resolve("profile.yaml"), text);
    assertThat(Cli.json(command(profile, recorded())).at("/frames/dropped/outage").asInt())
        .isEqualTo(70_000);
    assertThat(replay().at("/replay/status").asText()).isEqualTo("match");

    Job.Result bounded = Cli.run(command(profile, "--max-flows=100"));
    assertThat(bounded.status()).isOne();
    assertThat(bounded.err()).contains("evicted flows came back", "--max-flows");
  }

  @Test
  @Tag("slow")
  void aTableThatDoesNotFitTheHeapGetsAMessage() {
    List<String> words =
        Stream.of(command("--scope=flow", "--delay=1ms", "--max-flows=600000"))
            .map(Object::toString)
            .toList();
    try (Job job = new Job(ChildJvm.of(List.of("-Xmx48m"), Main.class.getName(), words))) {
      Job.Result result = job.await();
      assertThat(result.status()).isOne();
      assertThat(result.err()).hasLineCount(1).contains("out of memory", "--max-flows");
    }
    assertThat(folder.resolve("out.pcap")).doesNotExist();
  }

  @Test
  void aRunInWhichTheConditionsMetNothingSaysSo() {
    assertThat(Cli.run(command("--delay=1ms")).succeeded().err())
        .contains("no frame crossed", "localhost");
    add(0, Packet.nonIp(0x0806), 60);
    assertThat(Cli.run(command("--delay=1ms")).err()).contains("no frame crossed Weir but");
    add(0, udp(1, 2));
    add(0, udp(1, 2).back());
    assertThat(Cli.run(command("--delay=1ms")).err()).isEmpty();
    assertThat(Cli.run(command("--delay=1ms", "--match=src port 2")).succeeded().err())
        .contains("profile 'default' matched no flow", "first frame");
  }

  @ParameterizedTest
  @CsvSource({
    "udp[200] == 0, 2",
    "udp[85] == 0, 0",
    "udp[85:2] == 0, 2",
    "port 80 or ether[119] == 1, 0",
    "port 80 or ether[120] == 1, 2",
    "tcp[((tcp[12] & 0xf0) >> 2):4] == 0x47455420, 0",
    "tcp[((tcp[12] & 0xf0) >> 2) + 65] == 0, 0",
    "tcp[((tcp[12] & 0xf0) >> 2) + 66] == 0, 2",
    "tcp[(tcp[12] >> 4) * 4 + 66] == 0, 2",
    "ip6 protochain 6, 0",
    "geneve and tcp port 80, 0"
  })
  void aFilterThatReadsPastWhatItIsShownIsRefused(String filter, int status) {
    Job.Result result = Cli.run("check", "--delay=1ms", "--match=" + filter);
    assertThat(result.status()).isEqualTo(status);
    assertThat(result.err().matches("(?s).*--match.*first 120.*")).isEqualTo(status == 2);
  }
}
