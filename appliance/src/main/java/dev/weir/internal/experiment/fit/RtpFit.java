package dev.weir.internal.experiment.fit;

import dev.weir.internal.packet.Headers;
import dev.weir.internal.packet.Protocols;
import dev.weir.internal.text.Words;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.hipparchus.stat.StatUtils;
import org.hipparchus.stat.regression.SimpleRegression;

/** Fits RTP (RFC 3550): loss from its sequence numbers, and jitter from its timestamps. */
final class RtpFit {
  private static final int HEADER_BYTES = 12;
  private static final int VERSION = 2;
  private static final int LEAST_PACKETS = 20;

  /** A larger jump in the numbers is a restart, not loss (RFC 3550, appendix A.1). */
  private static final int MOST_DROPOUT = 3000;

  private record Arrival(double seconds, long ticks, int type) {}

  private record StreamId(boolean up, int ports, int source) {}

  /** One sender's packets by their unwrapped numbers. */
  private static final class RtpStream {
    final TreeMap<Long, Arrival> packets = new TreeMap<>();
    long lastNumber;
    int lastSequence;
    long lastTicks;
    long inTurn;
    long copies;
    long overtaken;

    boolean isRtp() {
      return packets.size() >= LEAST_PACKETS && inTurn > packets.size() / 3;
    }
  }

  private final Map<StreamId, RtpStream> streams = new LinkedHashMap<>();

  void onDatagram(Headers headers, boolean up, double seconds) {
    int at = headers.transportOffset() + Protocols.UDP_HEADER;
    if (at + HEADER_BYTES > headers.available() || headers.unsignedByte(at) >> 6 != VERSION) {
      return;
    }
    int type = headers.unsignedByte(at + 1) & 0x7f;
    // RTCP on the same port has these (RFC 5761, section 4).
    if (type >= 64 && type < 96) {
      return;
    }
    RtpStream stream =
        streams.computeIfAbsent(
            new StreamId(up, headers.ports(), headers.intAt(at + 8)), id -> new RtpStream());
    int step = (short) (headers.unsignedShort(at + 2) - stream.lastSequence);
    boolean restart = stream.packets.isEmpty() || Math.abs(step) > MOST_DROPOUT;
    stream.inTurn += step == 1 ? 1 : 0;
    stream.lastSequence = headers.unsignedShort(at + 2);
    long highest = stream.packets.isEmpty() ? 0 : stream.packets.lastKey();
    stream.lastNumber = restart ? highest + 1 : stream.lastNumber + step;
    stream.lastTicks += headers.intAt(at + 4) - (int) stream.lastTicks;
    Arrival arrival = new Arrival(seconds, stream.lastTicks, type);
    if (stream.packets.putIfAbsent(stream.lastNumber, arrival) != null) {
      stream.copies++;
    } else if (stream.lastNumber < highest) {
      stream.overtaken++;
    }
  }

  long frames() {
    return streams.values().stream()
        .filter(RtpStream::isRtp)
        .mapToLong(stream -> stream.packets.size())
        .sum();
  }

  /** Fits the longest stream in each direction. The trace is that of the one that varies more. */
  Measurement measure(FittedProfile profile) {
    List<Measurement> fitted = new ArrayList<>();
    for (boolean up : List.of(false, true)) {
      streams.entrySet().stream()
          .filter(entry -> entry.getKey().up() == up && entry.getValue().isRtp())
          .map(Map.Entry::getValue)
          .max(Comparator.comparingInt(stream -> stream.packets.size()))
          .ifPresent(stream -> fitted.add(fit(stream, up ? "up" : "down", profile)));
    }
    profile.note(
        "The delay itself: RTP shows only how it varies. The delay here is the least that holds"
            + " that, so add the path's own.");
    profile.note("What a stream met after the place of the capture, or from an uneven sender.");
    profile.note("The rate and the queue, since RTP does not fill a link.");
    return Collections.max(
        fitted,
        Comparator.comparingDouble(each -> StatUtils.variance(Probe.delays(each.series()))));
  }

  private static Measurement fit(RtpStream stream, String direction, FittedProfile profile) {
    List<Probe> probes = probesOf(stream);
    LinkFit link = new LinkFit(profile, direction, "packet");
    link.delayAndJitter(probes);
    link.lossAndOutages(probes);
    link.duplicates(stream.copies, stream.packets.size());
    if (stream.overtaken > 0) {
      profile.note(
          "Why %s going %s came out of order. For jitter that does so, add reorder: true."
              .formatted(Words.count(stream.overtaken, "packet"), direction));
    }
    return new Measurement(profile, probes, direction, true);
  }

  private static List<Probe> probesOf(RtpStream stream) {
    // Tones have other timestamps than the media, and a picture's packets all have its first's.
    int media =
        Collections.max(
                stream.packets.values().stream()
                    .collect(Collectors.groupingBy(Arrival::type, Collectors.counting()))
                    .entrySet(),
                Map.Entry.comparingByValue())
            .getKey();
    Set<Long> seen = new HashSet<>();
    Set<Long> timed = new HashSet<>();
    SimpleRegression clock = new SimpleRegression();
    stream.packets.forEach(
        (number, packet) -> {
          if (packet.type() == media && seen.add(packet.ticks())) {
            timed.add(number);
            clock.addData((double) packet.ticks(), packet.seconds());
          }
        });
    boolean ticking = timed.size() >= LinkFit.LEAST_SAMPLES && clock.getSlope() > 0;
    List<Probe> probes = new ArrayList<>();
    double latest = Double.NEGATIVE_INFINITY;
    long before = stream.packets.firstKey() - 1;
    for (Map.Entry<Long, Arrival> entry : stream.packets.entrySet()) {
      Arrival packet = entry.getValue();
      // The line takes out the sender's clock rate, and its drift with it.
      double due = ticking ? clock.predict((double) packet.ticks()) : packet.seconds();
      double sent = Math.max(latest, due);
      for (long missing = before + 1; missing < entry.getKey(); missing++) {
        probes.add(
            Probe.lostAt(
                latest + (sent - latest) * (missing - before) / (entry.getKey() - before)));
      }
      boolean known = !ticking || timed.contains(entry.getKey());
      probes.add(new Probe(sent, known ? (packet.seconds() - due) * 1000 : Double.NaN, false));
      latest = sent;
      before = entry.getKey();
    }
    double least = StatUtils.min(Probe.delays(probes));
    probes.replaceAll(probe -> probe.plus(-least));
    return probes;
  }
}
