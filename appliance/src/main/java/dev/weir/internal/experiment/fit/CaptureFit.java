package dev.weir.internal.experiment.fit;

import dev.weir.internal.offline.report.analysis.FrameParser;
import dev.weir.internal.packet.FlowKey;
import dev.weir.internal.packet.Headers;
import dev.weir.internal.packet.Protocols;
import dev.weir.internal.packet.Side;
import dev.weir.internal.record.pcap.CaptureReader;
import dev.weir.internal.record.pcap.CapturedPacket;
import dev.weir.internal.text.InputException;
import dev.weir.internal.text.Words;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Fits the TCP or the RTP between the two hosts that a capture holds most of. */
final class CaptureFit {
  private static final int MOST_FRAMES = 2_000_000;

  /** Two addresses, in the direction of a packet. */
  private record HostPair(long fromHigh, long fromLow, long toHigh, long toLow) {
    HostPair reversed() {
      return new HostPair(toHigh, toLow, fromHigh, fromLow);
    }
  }

  /** All that passed between a client and a server. */
  private static final class Conversation {
    final TcpFit tcp = new TcpFit();
    final RtpFit rtp = new RtpFit();
    final String name;

    Conversation(Headers first, boolean up) {
      FlowKey key = new FlowKey();
      key.read(first, up ? Side.CLIENT : Side.SERVER);
      name = "the client " + key.addressText(Side.CLIENT) + " and " + key.addressText(Side.SERVER);
    }

    long frames() {
      return Math.max(tcp.frames(), rtp.frames());
    }
  }

  private final Map<HostPair, Conversation> byClient = new LinkedHashMap<>();

  private CaptureFit() {}

  static Measurement of(Path file, PrintWriter log) {
    CaptureFit fit = new CaptureFit();
    boolean whole = fit.read(file);
    List<Conversation> usable =
        fit.byClient.values().stream().filter(each -> each.frames() > 0).toList();
    if (usable.isEmpty()) {
      throw new InputException(file.toString(), 0, "this capture holds neither TCP nor RTP");
    }
    Conversation busiest = Collections.max(usable, Comparator.comparingLong(Conversation::frames));
    boolean tcp = busiest.tcp.frames() >= busiest.rtp.frames();
    FittedProfile profile =
        new FittedProfile(
            "%s: %s of %s between %s"
                .formatted(
                    file,
                    Words.count(busiest.frames(), "frame"),
                    tcp ? "TCP" : "RTP",
                    busiest.name));
    Measurement measured =
        tcp ? busiest.tcp.measure(file, profile, log) : busiest.rtp.measure(profile);
    if (usable.size() > 1) {
      profile.note(
          "Which of the %d pairs of hosts you meant. For another: tcpdump -r IN -w OUT host ADDRESS"
              .formatted(usable.size()));
    }
    if (!whole) {
      profile.note("What follows the first 2,000,000 frames, which are all that is read.");
    }
    return measured;
  }

  /** Returns whether that was all of the file. */
  private boolean read(Path file) {
    FrameParser parser = new FrameParser();
    Headers headers = parser.headers;
    long originNs = 0;
    try (CaptureReader reader = CaptureReader.open(file)) {
      while (reader.next()) {
        if (reader.number() > MOST_FRAMES) {
          return false;
        }
        CapturedPacket packet = reader.packet();
        originNs = reader.number() == 1 ? packet.timeNs() : originNs;
        if (parser.parse(packet, reader.linkType())
            && (headers.carries(Protocols.TCP) || headers.carries(Protocols.UDP))
            && !headers.isLaterFragment()) {
          onFrame(headers, reader.number(), (packet.timeNs() - originNs) / 1e9);
        }
      }
    }
    return true;
  }

  private void onFrame(Headers headers, long frame, double seconds) {
    HostPair hosts =
        new HostPair(
            headers.sourceHigh(),
            headers.sourceLow(),
            headers.destinationHigh(),
            headers.destinationLow());
    boolean loop = hosts.equals(hosts.reversed());
    boolean known = byClient.containsKey(hosts) || byClient.containsKey(hosts.reversed());
    boolean up = known && !loop ? byClient.containsKey(hosts) : seemsUp(headers, loop);
    Conversation conversation =
        byClient.computeIfAbsent(
            up ? hosts : hosts.reversed(), client -> new Conversation(headers, up));
    if (headers.carries(Protocols.TCP)) {
      conversation.tcp.onSegment(headers, up, frame, seconds);
    } else {
      conversation.rtp.onDatagram(headers, up, seconds);
    }
  }

  /** The client sends the SYN, or else has the higher port. Media is taken to come down to it. */
  private static boolean seemsUp(Headers headers, boolean byPortAlone) {
    boolean tcp = headers.carries(Protocols.TCP);
    if (tcp && !byPortAlone && (headers.tcpFlags() & Protocols.TCP_SYN) != 0) {
      return (headers.tcpFlags() & Protocols.TCP_ACK) == 0;
    }
    int at = headers.transportOffset();
    return (tcp || byPortAlone) && headers.unsignedShort(at) > headers.unsignedShort(at + 2);
  }
}
