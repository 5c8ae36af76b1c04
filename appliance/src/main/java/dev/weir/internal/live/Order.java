package dev.weir.internal.live;

import dev.weir.internal.config.Conditions;
import dev.weir.internal.config.OneOff;
import dev.weir.internal.engine.Change;
import org.jspecify.annotations.Nullable;

/**
 * A change to a bridge, with what the user wrote to ask for it.
 *
 * @param conditions what an apply was read from; null for a clear and for other changes
 * @param oneOff what a one-off event was read from; null for other changes
 */
public record Order(Change change, @Nullable Conditions conditions, @Nullable OneOff oneOff) {
  /** An order that needs no words, such as a bypass. */
  public static Order of(Change change) {
    return new Order(change, null, null);
  }
}
