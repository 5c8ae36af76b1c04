package dev.weir.internal.engine.link;

import dev.weir.internal.condition.FqCodel;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Every link and lane, made ahead of need. Shared links are few and come with every part; private
 * ones are many and have only the parts that some plan has called for.
 *
 * <p>One helper thread at a time may {@link #provide} more. The packet thread touches them only
 * once it has been told to {@link #allow} them, which publishes them. What is allowed only grows,
 * so a replay has the same room at the same time.
 */
public final class LinkPool {
  /** The origin for a link whose timeline counts from its own first frame. */
  public static final long FIRST_FRAME = Timeline.NOT_STARTED;

  private final Links owner;
  private final @Nullable Link[] links;
  private final @Nullable Lane[] lanes;
  private final Ids sharedIds;
  private final Ids privateIds;
  private final Ids laneIds;
  private Needs provided = Needs.NOTHING;

  /** How many links and lanes are wanted, and which optional parts private links and lanes need. */
  public record Needs(
      int sharedLinks,
      int privateLinks,
      int lanes,
      boolean timelines,
      boolean extras,
      boolean buckets) {
    public static final Needs NOTHING = of(0, 0, 0);

    /** These numbers, with no optional part. */
    public static Needs of(int sharedLinks, int privateLinks, int lanes) {
      return new Needs(sharedLinks, privateLinks, lanes, false, false, false);
    }

    /** Enough for both. */
    public Needs and(Needs other) {
      return new Needs(
          Math.max(sharedLinks, other.sharedLinks),
          Math.max(privateLinks, other.privateLinks),
          Math.max(lanes, other.lanes),
          timelines || other.timelines,
          extras || other.extras,
          buckets || other.buckets);
    }

    /** These needs, with the parts that a plan calls for. */
    public Needs and(LinkPlan plan, boolean shared) {
      return and(
          new Needs(
              0,
              0,
              0,
              !shared && plan.needsTimeline(),
              !shared && plan.needsExtras(),
              plan.needsBuckets()));
    }
  }

  LinkPool(Links owner, Needs most) {
    this.owner = owner;
    links = new Link[most.sharedLinks() + most.privateLinks()];
    lanes = new Lane[most.lanes()];
    sharedIds = new Ids(0, most.sharedLinks());
    privateIds = new Ids(most.sharedLinks(), most.privateLinks());
    laneIds = new Ids(0, most.lanes());
  }

  /** Makes whatever is still missing, up to the pool's bounds. It allocates. */
  public void provide(Needs needs) {
    Needs wanted = provided.and(needs);
    if (wanted.equals(provided)) {
      return;
    }
    for (int index = 0; index < sharedIds.atMost(wanted.sharedLinks()); index++) {
      provideLink(index, true, true);
    }
    for (int index = 0; index < privateIds.atMost(wanted.privateLinks()); index++) {
      provideLink(privateIds.first + index, wanted.timelines(), wanted.extras());
    }
    for (int id = 0; id < laneIds.atMost(wanted.lanes()); id++) {
      if (lanes[id] == null) {
        lanes[id] = new Lane(id);
      }
      if (wanted.buckets() && lane(id).bucket == null) {
        lane(id).bucket = new FqCodel.Bucket();
      }
    }
    provided = wanted;
  }

  private void provideLink(int id, boolean timeline, boolean extras) {
    if (links[id] == null) {
      links[id] = new Link(owner, id);
    }
    link(id).provide(timeline, extras);
  }

  /** Lets the packet thread use what was provided for these needs. */
  public void allow(Needs needs) {
    sharedIds.allow(needs.sharedLinks());
    privateIds.allow(needs.privateLinks());
    laneIds.allow(needs.lanes());
  }

  /** Whether this many more can be opened. */
  public boolean hasRoom(int sharedLinks, int privateLinks, int laneCount) {
    return sharedIds.available() >= sharedLinks
        && privateIds.available() >= privateLinks
        && laneIds.available() >= laneCount;
  }

  /** How many links and lanes are open. */
  public int inUse() {
    return sharedIds.inUse() + privateIds.inUse() + laneIds.inUse();
  }

  /**
   * Opens a shared link, which lasts until it has no lane and has been {@link #release released}.
   *
   * @param originNs where its timeline counts from, or {@link #FIRST_FRAME}
   */
  public Link openShared(LinkGroup group, long originNs) {
    Link link = link(sharedIds.take());
    link.open(group, 0, originNs, owner.nowNs(), owner.nowNs());
    return link;
  }

  /**
   * Opens a link for a flow or a host, as {@link #openShared} does.
   *
   * @param ownerKey stands for the owner in the link's draws
   * @param sinceNs when the owner appeared; the link acts as if it had been idle since
   */
  public Link openPrivate(LinkGroup group, long ownerKey, long originNs, long sinceNs) {
    Link link = link(privateIds.take());
    link.open(group, ownerKey, originNs, sinceNs, owner.nowNs());
    return link;
  }

  /**
   * Opens a lane on a link.
   *
   * @param padded whether the sink is asked what to add to each frame's delay
   */
  public Lane openLane(Link link, LinkSink sink, @Nullable Lane next, boolean padded) {
    Lane lane = lane(laneIds.take());
    lane.open(link, sink, next, padded);
    link.users++;
    return lane;
  }

  /** Closes a lane that has no frame on its link. */
  public void close(Lane lane) {
    if (lane.link().hasQueuedFairly() && lane.bucket != null) {
      lane.bucket.reset();
    }
    release(lane.link());
    laneIds.give(lane.id);
  }

  /** Gives up the hold on a link that opening it gave. */
  public void release(Link link) {
    if (--link.users == 0) {
      link.close();
      (link.id < privateIds.first ? sharedIds : privateIds).give(link.id);
    }
  }

  Link link(int id) {
    return Objects.requireNonNull(links[id]);
  }

  Lane lane(int id) {
    return Objects.requireNonNull(lanes[id]);
  }

  private static final class Ids {
    private final int first;
    private final int[] returned;
    private int returnedCount;
    private int everUsed;
    private int allowed;

    Ids(int first, int most) {
      this.first = first;
      returned = new int[most];
    }

    int atMost(int count) {
      return Math.min(count, returned.length);
    }

    void allow(int count) {
      allowed = Math.max(allowed, atMost(count));
    }

    int available() {
      return allowed - inUse();
    }

    int inUse() {
      return everUsed - returnedCount;
    }

    int take() {
      if (available() == 0) {
        throw new IllegalStateException("a link or lane was opened without room for it");
      }
      return returnedCount > 0 ? returned[--returnedCount] : first + everUsed++;
    }

    void give(int id) {
      returned[returnedCount++] = id;
    }
  }
}
