package dev.weir.internal.engine;

import dev.weir.internal.condition.Cause;
import dev.weir.internal.packet.FramePool;
import dev.weir.internal.packet.Headers;
import dev.weir.internal.packet.KeyTable;
import dev.weir.internal.packet.Protocols;
import dev.weir.internal.packet.Side;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Takes each arriving frame to its flow, its profile and the start of its route. */
final class Intake {
  static final int BATCH = 32;

  private final FramePool pool;
  private final Transit transit;
  private final Ledger ledger;
  private final FlowTable flows;
  private final Profiles profiles;
  private final Datagrams datagrams;
  private final Arrival[] batch = new Arrival[BATCH];
  private final int[] likelyFlows = new int[BATCH];

  /** What {@link #warm} read, kept only so that the reads are not optimised away. */
  long warmed;

  Intake(FramePool pool, Transit transit, Salt salt) {
    this.pool = pool;
    this.transit = transit;
    ledger = transit.ledger;
    flows = transit.flows;
    profiles = transit.profiles;
    datagrams = new Datagrams(salt);
    Arrays.setAll(batch, index -> new Arrival());
  }

  /** Parses a batch of frames, which must then be {@link #admit admitted} in order. */
  void read(int[] frames, int from, int count, int side) {
    long sum = 0;
    for (int index = from; index < from + count; index++) {
      int frame = frames[index];
      sum += pool.length(frame) == 0 ? 0 : pool.buffer(frame).getByte(pool.offset(frame));
    }
    warmed = sum;
    for (int index = 0; index < count; index++) {
      read(index, frames[from + index], side, 0);
    }
    warm(count, side);
  }

  /** Parses one frame into a place of the batch. */
  void read(int index, int frame, int givenSide, long nowNs) {
    Arrival arrival = batch[index];
    Headers headers = arrival.headers;
    arrival.frame = frame;
    arrival.side = givenSide == Engine.EITHER_SIDE ? Side.CLIENT : givenSide;
    arrival.parsed = headers.parse(pool, frame);
    if (arrival.parsed) {
      if (headers.isFragment()) {
        datagrams.onFragment(headers);
      }
      arrival.tcpFlags = headers.carries(Protocols.TCP) ? headers.tcpFlags() : 0;
      if (givenSide == Engine.EITHER_SIDE) {
        arrival.side = guessSide(arrival, nowNs);
      }
      arrival.read(headers, arrival.side);
      arrival.hash = flows.hash(arrival);
    }
  }

  /**
   * Reads what the batch is about to need, one level of pointers at a time. In loops this short the
   * processor waits for many cache misses at once, where admitting a frame would wait for each.
   */
  private void warm(int count, int side) {
    for (int index = 0; index < count; index++) {
      likelyFlows[index] = flows.guess(batch[index].hash);
    }
    long sum = 0;
    for (int index = 0; index < count; index++) {
      if (likelyFlows[index] != KeyTable.ABSENT) {
        sum += flows.byId(likelyFlows[index]).warm(side);
      }
    }
    for (int index = 0; index < count; index++) {
      Route route =
          likelyFlows[index] == KeyTable.ABSENT ? null : flows.byId(likelyFlows[index]).route(side);
      if (route != null && route.first != null) {
        sum += route.first.link().warm();
      }
    }
    warmed += sum;
  }

  void admit(int index, long nowNs) {
    Arrival arrival = batch[index];
    long number = ++ledger.received;
    if (!arrival.parsed) {
      ledger.unparsed++;
      passWithoutFlow(arrival, nowNs);
      return;
    }
    int frame = arrival.frame;
    int side = arrival.side;
    int length = pool.length(frame);
    Flow flow = flows.find(arrival, arrival.hash, nowNs);
    if (flow == null || (Flow.isSyn(arrival.tcpFlags) && flow.isReusedBy(arrival.headers, side))) {
      flow = begin(flow, arrival, nowNs);
      if (flow == null) {
        overflow(arrival, nowNs);
        return;
      }
    }
    profiles.refresh(flow, nowNs);
    FlowState state = flow.onFrame(arrival.tcpFlags, side, length, nowNs);
    if (state != flow.state) {
      flows.setState(flow, state);
    }
    int marks = flow.handshaking ? followHandshake(flow, arrival, nowNs) : 0;
    ledger.observer.onArrival(frame, number, flow, side, nowNs);
    Route route = transit.routes.current(flow, side, flows);
    if (route == null) {
      refuse(frame, flow, side == flow.upSide() ? flow.path.owner.up : flow.path.owner.down, nowNs);
      return;
    }
    route.tally().received++;
    route.tally().receivedBytes += length;
    transit.enter(frame, number, route, length - arrival.headers.packetLength(), marks);
  }

  private int guessSide(Arrival arrival, long nowNs) {
    for (int side = Side.CLIENT; side <= Side.SERVER; side++) {
      arrival.read(arrival.headers, side);
      if (flows.isKnown(arrival, nowNs)) {
        return side;
      }
    }
    return Flow.isSynAck(arrival.tcpFlags) ? Side.SERVER : Side.CLIENT;
  }

  private @Nullable Flow begin(@Nullable Flow replaced, Arrival arrival, long nowNs) {
    if (replaced != null) {
      flows.retire(replaced);
    }
    Flow flow = flows.add(arrival);
    if (flow != null) {
      flow.begin(flows.created, arrival.headers, arrival.side, nowNs);
      profiles.onBegin(flow, arrival.headers, pool.length(arrival.frame));
    }
    return flow;
  }

  private static int followHandshake(Flow flow, Arrival arrival, long nowNs) {
    int marks = flow.handshake.onArrival(arrival.headers, arrival.side == flow.initiator, nowNs);
    flow.handshaking = !flow.handshake.isOver();
    Padding.update(flow);
    return marks;
  }

  // With no room for its flow, a frame may cross only if it would have crossed untouched anyway.
  private void overflow(Arrival arrival, long nowNs) {
    int frame = arrival.frame;
    Path path =
        profiles.pathOfStray(arrival.headers, pool.length(frame), Flow.isSyn(arrival.tcpFlags));
    if (path == null) {
      ledger.untracked++;
      passWithoutFlow(arrival, nowNs);
    } else {
      ledger.observer.onArrival(frame, ledger.received, null, arrival.side, nowNs);
      refuse(frame, null, arrival.side == Side.CLIENT ? path.owner.up : path.owner.down, nowNs);
    }
  }

  private void passWithoutFlow(Arrival arrival, long nowNs) {
    ledger.observer.onArrival(arrival.frame, ledger.received, null, arrival.side, nowNs);
    ledger.depart(
        arrival.frame,
        ledger.received,
        null,
        profiles.strays(),
        Side.opposite(arrival.side),
        0,
        nowNs);
  }

  private void refuse(int frame, @Nullable Flow flow, Tally tally, long nowNs) {
    tally.received++;
    tally.receivedBytes += pool.length(frame);
    ledger.drop(frame, ledger.received, flow, tally, null, Cause.FLOW_TABLE_FULL, 0, nowNs);
  }
}
