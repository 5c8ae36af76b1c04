package dev.weir.internal.live;

import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** Joins the recorder to a bridge. */
public final class RecordAttachment implements Attachment {
  /** A recording into {@code out}, or none. */
  public RecordAttachment(@Nullable Path out) {}
}
