package dev.weir.internal.engine;

import static java.nio.ByteOrder.BIG_ENDIAN;

import dev.weir.internal.filter.BpfProgram;
import dev.weir.internal.filter.Filter;
import dev.weir.internal.packet.FramePool;
import dev.weir.internal.packet.Headers;
import dev.weir.internal.packet.Protocols;
import dev.weir.internal.profile.Profile;
import org.agrona.concurrent.UnsafeBuffer;
import org.jspecify.annotations.Nullable;

/**
 * Picks a flow's profile. It keeps the start of every flow's first frame, so that a reload can
 * match the flow again, and shows each filter that frame with or without VLAN tags and IPv6
 * extension headers, as the filter expects.
 */
final class Matcher {
  /** How much of a frame a filter can read. */
  static final int KEPT_BYTES = 120;

  // Behind the kept bytes: the frame's length, how many were kept, the kind, and two offsets.
  private static final int LENGTH = KEPT_BYTES;
  private static final int KEPT = KEPT_BYTES + 3;
  private static final int KIND = KEPT_BYTES + 4;
  private static final int NETWORK = KEPT_BYTES + 5;
  private static final int EXTENSIONS = KEPT_BYTES + 6;
  private static final int PROTOCOL = KEPT_BYTES + 7;
  private static final int RECORD = KEPT_BYTES + 8;

  private final UnsafeBuffer records;
  private final UnsafeBuffer whole = new UnsafeBuffer(new byte[FramePool.HEAD_BYTES]);
  private final UnsafeBuffer view = new UnsafeBuffer(new byte[FramePool.HEAD_BYTES]);
  private final int[] scratch = new int[BpfProgram.SCRATCH_WORDS];

  /** Room for this many flows. */
  Matcher(int flows) {
    records = new UnsafeBuffer(new byte[flows * RECORD]);
  }

  /** Keeps a flow's first frame. */
  void keep(int flow, Headers headers, int length) {
    int at = flow * RECORD;
    int network = headers.networkOffset();
    int extensions =
        headers.version() == 6 && !headers.isLaterFragment()
            ? headers.transportOffset() - network - Protocols.IPV6_HEADER
            : 0;
    int kept = Math.min(headers.available(), KEPT_BYTES);
    int cut = 0;
    if (headers.transportOffset() + Protocols.TCP_HEADER <= KEPT_BYTES) {
      headers.copy(0, records, at, kept);
    } else {
      // The ports matter more than a chain of tags or extension headers too long to keep.
      headers.copy(0, whole, 0, headers.available());
      cut = strip(whole, 0, headers.available(), network, extensions, headers.protocol(), true);
      kept = Math.min(headers.available() - cut, KEPT_BYTES);
      records.putBytes(at, view, 0, kept);
      network = Protocols.ETHERNET_HEADER;
      extensions = 0;
    }
    records.putInt(at + LENGTH, (length - cut) << 8 | kept, BIG_ENDIAN);
    records.putByte(at + KIND, (byte) kindOf(headers));
    records.putByte(at + NETWORK, (byte) network);
    records.putByte(at + EXTENSIONS, (byte) extensions);
    records.putByte(at + PROTOCOL, (byte) headers.protocol());
  }

  /** The first entry whose profile takes a flow, or null. */
  Command.@Nullable Entry match(int flow, boolean sawSyn, Command.Entry[] entries) {
    int at = flow * RECORD;
    int kind = records.getByte(at + KIND);
    for (Command.Entry entry : entries) {
      Profile profile = entry.profile();
      Filter filter = profile.match();
      if ((sawSyn || !profile.handshakeOnly())
          && (filter == null ? kind == Filter.IP : filter.names(kind) && accepts(filter, at))) {
        return entry;
      }
    }
    return null;
  }

  private boolean accepts(Filter filter, int at) {
    int length = records.getInt(at + LENGTH, BIG_ENDIAN) >>> 8;
    int kept = records.getByte(at + KEPT);
    int network = records.getByte(at + NETWORK);
    int extensions = filter.seesExtensions() ? 0 : records.getByte(at + EXTENSIONS);
    boolean untag = network > Protocols.ETHERNET_HEADER && !filter.seesTags();
    if (!untag && extensions == 0) {
      return filter.program().accepts(records, at, kept, length, scratch);
    }
    int cut = strip(records, at, kept, network, extensions, records.getByte(at + PROTOCOL), untag);
    return filter.program().accepts(view, 0, kept - cut, length - cut, scratch);
  }

  /** Copies a frame into the view without its extension headers or tags; returns the bytes cut. */
  private int strip(
      UnsafeBuffer from,
      int at,
      int kept,
      int network,
      int extensions,
      int protocol,
      boolean untag) {
    int tags = untag ? network - Protocols.ETHERNET_HEADER : 0;
    int type = Protocols.ETHERTYPE_OFFSET;
    view.putBytes(0, from, at, type);
    view.putBytes(type, from, at + type + tags, kept - type - tags);
    if (extensions > 0) {
      int ip = network - tags;
      int transport = network + Protocols.IPV6_HEADER + extensions;
      view.putBytes(ip + Protocols.IPV6_HEADER, from, at + transport, kept - transport);
      view.putShort(ip + 4, (short) (view.getShort(ip + 4, BIG_ENDIAN) - extensions), BIG_ENDIAN);
      view.putByte(ip + 6, (byte) protocol);
    }
    return tags + extensions;
  }

  private static int kindOf(Headers headers) {
    int protocol = headers.protocol();
    if (headers.version() == 0) {
      boolean arp = protocol == Protocols.ETHERTYPE_ARP || protocol == Protocols.ETHERTYPE_RARP;
      return arp ? Filter.ARP : Filter.OTHER_NON_IP;
    } else if (headers.version() == 4) {
      return protocol == Protocols.IGMP ? Filter.IGMP : Filter.IP;
    }
    return headers.isIpv6Control() ? Filter.IPV6_CONTROL : Filter.IP;
  }
}
