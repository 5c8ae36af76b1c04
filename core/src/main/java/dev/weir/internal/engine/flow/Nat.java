package dev.weir.internal.engine.flow;

import static dev.weir.internal.packet.FramePool.NONE;

import dev.weir.internal.engine.model.Draws;
import dev.weir.internal.packet.FlowKey;
import dev.weir.internal.packet.FramePool;
import dev.weir.internal.packet.Headers;
import dev.weir.internal.packet.Neighbours;
import dev.weir.internal.packet.Protocols;
import dev.weir.internal.packet.Side;
import dev.weir.internal.packet.TooBig;
import dev.weir.internal.packet.Translator;
import dev.weir.internal.profile.FlowAction;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The NAT ahead of the clients. A flow keeps its own port and address until it is first rebound;
 * from then on the server knows it by an alias. The alias before that is remembered too, so that
 * what is still sent there can be dropped.
 */
final class Nat {
  // Below every system's own choice of ports, so that a client seldom comes with one of these.
  private static final int FIRST_PORT = 10_000;
  private static final int PORTS = 22_000;
  private static final int FIRST_HOST = 200;
  private static final int HOSTS = 50;
  private static final int TRIES = 64;
  private static final int WORD = 0xffff;
  private static final int LENT_ADDRESSES = 1024;

  private final FramePool pool;
  private final Doorstep doorstep;
  private final long salt;
  private final Headers headers = new Headers();
  private final Translator translator = new Translator();
  private final Neighbours neighbours = new Neighbours();
  private final FlowKey wanted = new FlowKey();
  private final FlowTable flows;
  private TrackedFlow[] tracks;
  private @Nullable Tables tables;
  private int inUse;
  private long lentEver;

  private static final class Alias extends FlowKey {
    private boolean listed;
    private long clientMac;
  }

  /** Two aliases for each flow; and the latest addresses lent, each with an alias that has it. */
  private record Tables(
      Alias[] aliases,
      KeyTable<Alias> byKey,
      FlowKey[] hosts,
      KeyTable<FlowKey> byHost,
      int[] users) {}

  Nat(FlowLayer layer, TrackedFlow[] tracks, Doorstep doorstep, long salt) {
    this.tracks = tracks;
    this.doorstep = doorstep;
    this.salt = salt;
    pool = layer.pool;
    flows = layer.flows;
  }

  /** Makes its tables, off the packet thread and before any flow may be rebound. */
  void provide() {
    if (tables == null) {
      Alias[] aliases = new Alias[2 * tracks.length];
      Arrays.setAll(aliases, index -> new Alias());
      FlowKey[] hosts = new FlowKey[LENT_ADDRESSES];
      Arrays.setAll(hosts, index -> new FlowKey());
      tables =
          new Tables(
              aliases,
              new KeyTable<>(aliases, salt),
              hosts,
              new KeyTable<>(hosts, salt),
              new int[LENT_ADDRESSES]);
    }
  }

  /** Goes on with a longer array that starts with the same flows. */
  void grow(TrackedFlow[] more) {
    tracks = more;
    Tables before = tables;
    if (before != null) {
      Alias[] aliases = Arrays.copyOf(before.aliases, 2 * more.length);
      for (int index = before.aliases.length; index < aliases.length; index++) {
        aliases[index] = new Alias();
      }
      before.byKey.grow(aliases);
      tables = new Tables(aliases, before.byKey, before.hosts, before.byHost, before.users);
    }
  }

  /** Whether any flow has an alias. */
  boolean isInUse() {
    return inUse > 0;
  }

  /** The connection that has or last had this alias, or null. */
  @Nullable TrackedFlow find(FlowKey key) {
    int index = inUse == 0 ? KeyTable.ABSENT : tables().byKey.find(key);
    return index == KeyTable.ABSENT ? null : tracks[index / 2];
  }

  /** Whether the server reaches a connection's client by this key. */
  boolean reaches(TrackedFlow tracked, FlowKey key) {
    return tracked.rebinds == 0 || alias(tracked).sameAs(key);
  }

  /** Gives a connection a new port or address, if its protocol allows and one is free. */
  void rebind(TrackedFlow tracked, FlowAction.Rebind what) {
    Flow flow = tracked.flow;
    int side = tracked.upSide;
    boolean hasPorts = flow.protocol() == Protocols.TCP || flow.protocol() == Protocols.UDP;
    boolean echoes =
        flow.protocol() == (flow.version() == 4 ? Protocols.ICMP : Protocols.ICMPV6)
            && flow.port(side) > 1;
    boolean port = what == FlowAction.Rebind.PORT;
    if (flow.version() == 0 || !(hasPorts || (echoes && !port))) {
      return;
    }
    FlowKey current = tracked.rebinds == 0 ? flow : alias(tracked);
    for (int attempt = 0; attempt < TRIES; attempt++) {
      // Under "random: same" all flows draw alike, and would run through the same ports.
      long key = attempt == 0 ? tracked.key : Draws.key(tracked.key, flow.ordinal);
      long draw = Draws.draw(key, Draws.NAT, tracked.rebinds, attempt);
      boolean newPort = port || (hasPorts && attempt >= HOSTS);
      wanted.set(current);
      wanted.setEnd(
          side,
          port ? current.addressLow(side) : address(tracked, attempt),
          newPort ? FIRST_PORT + (int) Draws.below(draw, PORTS) : current.port(side));
      if (wanted.addressLow(side) != flow.addressLow(Side.opposite(side))
          && find(wanted) == null
          && !flows.isListed(wanted)) {
        adopt(tracked);
        return;
      }
    }
  }

  /** Takes an alias from whoever has it, as a client has begun a flow that has the same key. */
  void makeWayFor(Flow flow) {
    TrackedFlow holder = find(flow);
    if (holder != null) {
      int index = tables().byKey.find(flow);
      if (reaches(holder, flow)) {
        rebind(holder, FlowAction.Rebind.PORT);
      }
      remove(index);
    }
  }

  /** Frees the aliases of a flow that has ended. */
  void release(TrackedFlow tracked) {
    if (tracked.rebinds > 0) {
      remove(2 * tracked.flow.id);
      remove(2 * tracked.flow.id + 1);
    }
  }

  /** Gives a frame going up its alias, or one coming down its client. */
  void translate(TrackedFlow tracked, int frame, boolean up) {
    if (tracked.rebinds == 0 || !headers.parse(pool, frame)) {
      return;
    }
    Alias alias = alias(tracked);
    int side = tracked.upSide;
    rewrite(frame, up, up ? alias : tracked.flow, side);
    if (alias.addressLow(side) == tracked.flow.addressLow(side)) {
      return;
    } else if (up) {
      alias.clientMac = Neighbours.sourceMac(headers);
      lend(tracked);
    } else if (alias.clientMac != 0) {
      // Two clients may have been lent one address, which the server knows at one MAC address.
      Neighbours.putMac(pool.buffer(frame), pool.offset(frame), alias.clientMac);
    }
  }

  /** Takes back what {@link #translate} did, so that an ICMP error can quote what was sent. */
  void undo(Flow flow, int frame, boolean up) {
    TrackedFlow tracked = tracks[flow.id];
    if (tracked.number == flow.number && tracked.rebinds > 0 && headers.parse(pool, frame)) {
      rewrite(frame, up, up ? flow : alias(tracked), tracked.upSide);
    }
  }

  /**
   * Translates an ICMP error about a flow that has an alias, and answers a neighbour's question for
   * an address that is lent. Either comes in a flow of its own.
   */
  void onControl(Flow flow, FrameInHand frame, int side, long number) {
    Headers control = frame.headers();
    if (TooBig.isError(control)) {
      TrackedFlow quoted =
          Translator.readQuote(control, Side.opposite(side), wanted) ? find(wanted) : null;
      if (quoted != null && quoted.upSide != side) {
        int end = (int) quoted.flow.addressLow(quoted.upSide) & WORD;
        int port = quoted.flow.port(quoted.upSide);
        translator.translateQuote(pool, frame.frame(), control, true, end, port);
        translator.translate(pool, frame.frame(), control, false, end, 0);
      }
    } else if (Neighbours.readQuestion(control, wanted)) {
      answer(flow, control, side, number);
    }
  }

  private void answer(Flow flow, Headers question, int side, long number) {
    Tables all = tables();
    int host = all.byHost.find(wanted);
    if (host == KeyTable.ABSENT) {
      return;
    }
    Alias alias = all.aliases[all.users[host]];
    int upSide = tracks[all.users[host] / 2].upSide;
    wanted.setHost(alias, upSide, 0);
    if (alias.listed && side != upSide && wanted.sameAs(all.hosts[host])) {
      int frame = doorstep.make(flow, side, Neighbours.answerLength(question), number);
      if (frame != NONE) {
        neighbours.fill(pool, question, alias.clientMac, frame);
        doorstep.send(frame, flow, side, null);
      }
    }
  }

  private void lend(TrackedFlow tracked) {
    Tables all = tables();
    wanted.setHost(alias(tracked), tracked.upSide, 0);
    int host = all.byHost.find(wanted);
    if (host == KeyTable.ABSENT) {
      host = (int) (lentEver % LENT_ADDRESSES);
      if (lentEver++ >= LENT_ADDRESSES) {
        all.byHost.remove(host);
      }
      all.hosts[host].set(wanted);
      all.byHost.add(host);
    }
    all.users[host] = index(tracked);
  }

  // It stays in the client's subnet, and is the same for all flows of a client that move together.
  private static long address(TrackedFlow tracked, int attempt) {
    long own = tracked.flow.addressLow(tracked.upSide);
    long step = (own & WORD) + tracked.rebinds + attempt;
    return tracked.flow.version() == 4
        ? (own & ~0xffL) | (FIRST_HOST + step % HOSTS)
        : (own & ~(long) WORD) | 0xf000 | (step & 0xfff);
  }

  private void adopt(TrackedFlow tracked) {
    tracked.rebinds++;
    int index = index(tracked);
    remove(index);
    Alias alias = alias(tracked);
    alias.set(wanted);
    alias.listed = true;
    alias.clientMac = 0;
    tables().byKey.add(index);
    inUse++;
  }

  private void remove(int index) {
    Alias alias = tables().aliases[index];
    if (alias.listed) {
      tables().byKey.remove(index);
      alias.listed = false;
      inUse--;
    }
  }

  private void rewrite(int frame, boolean source, FlowKey to, int side) {
    translator.translate(
        pool, frame, headers, source, (int) to.addressLow(side) & WORD, to.port(side));
  }

  private static int index(TrackedFlow tracked) {
    return 2 * tracked.flow.id + (tracked.rebinds & 1);
  }

  private Alias alias(TrackedFlow tracked) {
    return tables().aliases[index(tracked)];
  }

  private Tables tables() {
    return Objects.requireNonNull(tables);
  }
}
