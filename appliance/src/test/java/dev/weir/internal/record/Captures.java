package dev.weir.internal.record;

import dev.weir.internal.live.warm.Frames;
import dev.weir.internal.record.pcap.CaptureInterface;
import dev.weir.internal.record.pcap.CaptureReader;
import dev.weir.internal.record.pcap.CaptureWriter;
import dev.weir.internal.record.pcap.LinkType;
import dev.weir.internal.record.pcap.Packet;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** Makes captures, and reads them whole. */
final class Captures {
  static final long MS = 1_000_000;

  /** When the captures that are made here begin. */
  static final long EPOCH_NS = 1_700_000_000_123_456_789L;

  private static final int UDP_PAYLOAD = 42;

  /** One packet; its time counts from {@link #EPOCH_NS}. */
  record Seen(
      long timeNs,
      byte[] bytes,
      int wireLength,
      CaptureInterface source,
      String comment,
      Packet.Direction direction) {

    Seen(long timeNs, byte[] bytes) {
      this(timeNs, bytes, bytes.length, CaptureInterface.of(LinkType.ETHERNET), "");
    }

    Seen(long timeNs, byte[] bytes, int wireLength, CaptureInterface source, String comment) {
      this(timeNs, bytes, wireLength, source, comment, Packet.Direction.UNKNOWN);
    }

    /** What {@link #udp} put in it. */
    int tag() {
      return ByteBuffer.wrap(bytes).getInt(UDP_PAYLOAD);
    }
  }

  private Captures() {}

  /** A UDP frame of the flow with this client port, which carries a tag. */
  static Seen udp(long timeNs, int clientPort, boolean up, int length, int tag) {
    byte[] frame = new Frames(Frames.UDP, false, 0, clientPort).frame(up, length, 0);
    return new Seen(timeNs, ByteBuffer.wrap(frame).putInt(UDP_PAYLOAD, tag).array());
  }

  /** Frames up one flow at a steady pace, tagged from 0. */
  static List<Seen> stream(int count, long gapNs, int clientPort, int length) {
    return IntStream.range(0, count)
        .mapToObj(index -> udp(index * gapNs, clientPort, true, length, index))
        .toList();
  }

  static Path write(Path file, List<Seen> packets) {
    try (CaptureWriter writer = CaptureWriter.create(file)) {
      for (Seen seen : packets) {
        Packet packet = new Packet().wrap(seen.bytes());
        packet.wrap(packet.buffer(), 0, seen.bytes().length, seen.wireLength());
        writer.write(
            packet.timeNs(EPOCH_NS + seen.timeNs()).source(seen.source()).comment(seen.comment()));
      }
    }
    return file;
  }

  /** Every packet of a file, which must end with a whole one. */
  static List<Seen> read(Path file) {
    List<Seen> packets = new ArrayList<>();
    try (CaptureReader reader = CaptureReader.open(file)) {
      Packet packet = reader.packet();
      while (reader.next()) {
        packets.add(
            new Seen(
                packet.timeNs() - EPOCH_NS,
                packet.bytes(),
                packet.wireLength(),
                packet.source(),
                packet.comment(),
                packet.direction()));
      }
    }
    return packets;
  }
}
