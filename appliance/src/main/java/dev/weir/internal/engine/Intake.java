package dev.weir.internal.engine;

import dev.weir.internal.condition.Cause;
import dev.weir.internal.packet.FlowKey;
import dev.weir.internal.packet.FramePool;
import dev.weir.internal.packet.Headers;
import dev.weir.internal.packet.Protocols;
import dev.weir.internal.packet.Side;
import org.jspecify.annotations.Nullable;

/** Takes each arriving frame to its flow, its profile and the start of its route. */
final class Intake {
  private final FramePool pool;
  private final Transit transit;
  private final Ledger ledger;
  private final FlowTable flows;
  private final Profiles profiles;
  private final Datagrams datagrams;
  private final Headers headers = new Headers();
  private final FlowKey key = new FlowKey();

  Intake(FramePool pool, Transit transit, Salt salt) {
    this.pool = pool;
    this.transit = transit;

    ledger = transit.ledger;
    flows = transit.flows;
    profiles = transit.profiles;
    datagrams = new Datagrams(salt);
  }

  void accept(int frame, int givenSide, long nowNs) {
    long number = ++ledger.received;
    if (!headers.parse(pool, frame)) {
      ledger.unparsed++;
      passWithoutFlow(frame, givenSide == Engine.EITHER_SIDE ? Side.CLIENT : givenSide, nowNs);
      return;
    }
    if (headers.isFragment()) {
      datagrams.onFragment(headers);
    }
    int flags = headers.carries(Protocols.TCP) ? headers.tcpFlags() : 0;
    int side = givenSide == Engine.EITHER_SIDE ? guessSide(flags, nowNs) : givenSide;
    int length = pool.length(frame);
    key.read(headers, side);
    Flow flow = flows.find(key, nowNs);
    if (flow == null || (Flow.isSyn(flags) && flow.isReusedBy(headers, side))) {
      flow = begin(flow, side, length, nowNs);
      if (flow == null) {
        overflow(frame, side, flags, nowNs);
        return;
      }
    }
    profiles.refresh(flow, nowNs);
    FlowState state = flow.onFrame(flags, side, length, nowNs);
    if (state != flow.state) {
      flows.setState(flow, state);
    }
    int marks = flow.handshaking ? followHandshake(flow, side, nowNs) : 0;
    ledger.observer.onArrival(frame, number, flow, side, nowNs);
    Route route = transit.routes.current(flow, side, flows);
    if (route == null) {
      refuse(frame, flow, side == flow.upSide() ? flow.path.owner.up : flow.path.owner.down, nowNs);
      return;
    }
    route.tally().received++;
    route.tally().receivedBytes += length;
    transit.enter(frame, number, route, length - headers.packetLength(), marks);
  }

  private int guessSide(int flags, long nowNs) {
    for (int side = Side.CLIENT; side <= Side.SERVER; side++) {
      key.read(headers, side);
      if (flows.isKnown(key, nowNs)) {
        return side;
      }
    }
    return Flow.isSynAck(flags) ? Side.SERVER : Side.CLIENT;
  }

  private @Nullable Flow begin(@Nullable Flow replaced, int side, int length, long nowNs) {
    if (replaced != null) {
      flows.retire(replaced);
    }
    Flow flow = flows.add(key);
    if (flow != null) {

      flow.begin(flows.created, headers, side, nowNs);
      profiles.onBegin(flow, headers, length);
    }
    return flow;
  }

  private int followHandshake(Flow flow, int side, long nowNs) {
    int marks = flow.handshake.onArrival(headers, side == flow.initiator, nowNs);
    flow.handshaking = !flow.handshake.isOver();
    Padding.update(flow);
    return marks;
  }

  // With no room for its flow, a frame may cross only if that is what would have become of it
  // anyway.
  private void overflow(int frame, int side, int flags, long nowNs) {
    Path path = profiles.pathOfStray(headers, pool.length(frame), Flow.isSyn(flags));
    if (path == null) {
      ledger.untracked++;
      passWithoutFlow(frame, side, nowNs);
    } else {
      ProfileState owner = path.owner;
      ledger.observer.onArrival(frame, ledger.received, null, side, nowNs);
      refuse(frame, null, side == Side.CLIENT ? owner.up : owner.down, nowNs);
    }
  }

  private void passWithoutFlow(int frame, int side, long nowNs) {
    ledger.observer.onArrival(frame, ledger.received, null, side, nowNs);
    ledger.depart(frame, ledger.received, null, profiles.strays(), Side.opposite(side), 0, nowNs);
  }

  private void refuse(int frame, @Nullable Flow flow, Tally tally, long nowNs) {
    tally.received++;
    tally.receivedBytes += pool.length(frame);
    ledger.drop(frame, ledger.received, flow, tally, null, Cause.FLOW_TABLE_FULL, 0, nowNs);
  }
}
