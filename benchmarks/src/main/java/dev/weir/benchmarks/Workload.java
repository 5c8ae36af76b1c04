package dev.weir.benchmarks;

import dev.weir.internal.engine.Summary;
import java.util.Locale;

/**
 * The work of the small-frame cases, in memory and on {@code net_memif} alike.
 *
 * <p>A burst is sixteen flows drawn at random, twice over. The second frame of each pair finds its
 * link busy, so at least half of all frames queue at any packet rate, while the rate limits
 * together allow far more than a core forwards.
 */
public final class Workload {
  public static final int FLOWS = 1024;
  public static final int FRAME_BYTES = 64;
  public static final long BITS_PER_SECOND = 20_000_000;

  private static final double LOSS = 0.001;
  private static final double SENDING_NS = FRAME_BYTES * 8e9 / BITS_PER_SECOND;

  private Workload() {}

  /** The profile, with a delay such as "1ms". */
  public static String profile(String delay) {
    return """
        profiles:
          - name: work
            scope: flow
            both: {delay: %s, loss: 0.1%%, rate: %sbit}
        """
        .formatted(delay, BITS_PER_SECOND);
  }

  /** The same with an MTU that no frame reaches, which keeps its flows off the express. */
  public static String profileOffTheExpress(String delay) {
    return profile(delay).replace("loss:", "mtu: 1500, loss:");
  }

  /**
   * Says what a summary shows of the work.
   *
   * @throws IllegalStateException unless the flows were distinct, 0.1% of the frames were lost,
   *     frames queued, and no queue overflowed, as one would if a rate limit capped the throughput
   */
  public static String verify(Summary summary, int flows) {
    Summary.ProfileSummary profile = summary.profiles().get(0);
    Summary.LinkSummary link = profile.hops().get(0).up();
    double waitNs = (double) link.queueWaitNs() / link.dequeued();
    double loss = (double) link.dropped().loss() / link.dequeued();
    String facts =
        String.format(
            Locale.ROOT,
            "%,d flows, %.3f%% lost, mean queue wait %.1f µs, %d queue drops",
            profile.flows(),
            100 * loss,
            waitNs / 1000,
            link.dropped().queue());
    boolean asAsked =
        profile.flows() == flows
            && Math.abs(loss - LOSS) < 5 * Math.sqrt(LOSS / link.dequeued())
            && waitNs > SENDING_NS / 4
            && link.dropped().queue() == 0
            && summary.frames().balances();
    if (!asAsked) {
      throw new IllegalStateException("the work was not as described: " + facts);
    }
    return facts;
  }
}
