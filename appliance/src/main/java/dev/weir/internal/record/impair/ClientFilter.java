package dev.weir.internal.record.impair;

import dev.weir.internal.filter.BpfProgram;
import dev.weir.internal.filter.Filter;
import dev.weir.internal.packet.FramePool;
import dev.weir.internal.packet.Headers;
import dev.weir.internal.packet.Protocols;
import dev.weir.internal.packet.Side;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.agrona.concurrent.UnsafeBuffer;

/** Decides by {@code --client} which side each frame of a capture came from. */
final class ClientFilter {
  private static final int MOST_DATAGRAMS = 4096;
  private static final int NEXT_HEADER = 6;

  private final FramePool pool;
  private final Filter filter;
  private final Headers headers = new Headers();
  private final UnsafeBuffer view = new UnsafeBuffer(new byte[FramePool.HEAD_BYTES]);
  private final int[] scratch = new int[BpfProgram.SCRATCH_WORDS];
  private final long[] frames = new long[2];

  // Only a datagram's first fragment has the ports that the filter may ask for.
  private final Map<List<Long>, Integer> datagrams = new LinkedHashMap<>();

  ClientFilter(FramePool pool, Filter filter) {
    this.pool = pool;
    this.filter = filter;
  }

  int sideOf(int frame) {
    boolean parsed = headers.parse(pool, frame);
    int side = accepts(frame, parsed) ? Side.CLIENT : Side.SERVER;
    if (parsed && headers.isFragment()) {
      side = sideOfFragment(side);
    }
    frames[side]++;
    return side;
  }

  /** How many frames came from a side. */
  long frames(int side) {
    return frames[side];
  }

  // As in a profile's match, tags and extension headers are hidden unless the filter names them.
  private boolean accepts(int frame, boolean parsed) {
    int length = pool.length(frame);
    int head = Math.min(length, FramePool.HEAD_BYTES);
    int tags =
        parsed && !filter.seesTags() ? headers.networkOffset() - Protocols.ETHERNET_HEADER : 0;
    pool.read(frame, tags, view, 0, head - tags);
    pool.read(frame, 0, view, 0, Math.min(head, Protocols.ETHERTYPE_OFFSET));
    int cut = tags;
    if (parsed && headers.version() == 6 && !filter.seesExtensions()) {
      int ip = headers.networkOffset() - tags;
      int transport = headers.transportOffset();
      pool.read(frame, transport, view, ip + Protocols.IPV6_HEADER, head - transport);
      view.putByte(ip + NEXT_HEADER, (byte) headers.protocol());
      cut = transport - ip - Protocols.IPV6_HEADER;
    }
    return filter.program().accepts(view, 0, head - cut, length - cut, scratch);
  }

  private int sideOfFragment(int matched) {
    List<Long> datagram =
        List.of(headers.sourceLow(), headers.destinationLow(), (long) headers.fragmentId());
    if (headers.isLaterFragment()) {
      return datagrams.getOrDefault(datagram, matched);
    }
    datagrams.put(datagram, matched);
    if (datagrams.size() > MOST_DATAGRAMS) {
      datagrams.remove(datagrams.keySet().iterator().next());
    }
    return matched;
  }
}
