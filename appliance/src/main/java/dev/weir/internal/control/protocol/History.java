package dev.weir.internal.control.protocol;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** Who changed what and when, oldest first. */
public record History(List<Entry> entries) {
  /**
   * One change.
   *
   * @param revision the revision after it
   * @param at in UTC, as ISO 8601
   * @param user as the kernel named the client; in brackets when the bridge acted by itself
   * @param action a command's name, {@code start} or {@code expire}
   * @param note the client's own words, which nobody has checked
   */
  public record Entry(
      long revision, String at, String user, String action, String detail, @Nullable String note) {}
}
