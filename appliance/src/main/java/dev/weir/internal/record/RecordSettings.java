package dev.weir.internal.record;

/**
 * How much a recording keeps.
 *
 * @param snapLength the most bytes of each frame in a capture
 * @param journalQuota the size at which the journal stops
 * @param captureQuota the size beyond which the oldest captures are deleted
 */
public record RecordSettings(int snapLength, long journalQuota, long captureQuota) {
  /** Whole frames; also the most that tcpdump reads. */
  public static final int MOST_SNAP_LENGTH = 262_144;

  public static final long LEAST_QUOTA = 1 << 20;
  public static final RecordSettings DEFAULT =
      new RecordSettings(MOST_SNAP_LENGTH, 1L << 30, 4L << 30);

  public RecordSettings {
    if (snapLength < 14 || snapLength > MOST_SNAP_LENGTH) {
      throw new IllegalArgumentException(
          "--snaplen must be between 14 and " + MOST_SNAP_LENGTH + ", or 0 for whole frames");
    }
    if (journalQuota < LEAST_QUOTA || captureQuota < LEAST_QUOTA) {
      String flag = journalQuota < LEAST_QUOTA ? "--journal-quota" : "--capture-quota";
      throw new IllegalArgumentException(flag + " must be at least 1MiB");
    }
  }
}
