package dev.weir.internal.live;

import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** Joins the control socket and saved state to a bridge. */
public final class ControlAttachment implements Attachment {
  /** Control at {@code socket}, or the default one, with its state kept in {@code state}. */
  public ControlAttachment(@Nullable Path socket, @Nullable Path state) {}
}
