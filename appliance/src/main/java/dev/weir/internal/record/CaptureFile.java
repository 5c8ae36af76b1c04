package dev.weir.internal.record;

import dev.weir.internal.packet.Side;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * One capture file of a run. Its name is made of numbers alone, so no user's text can steer it.
 *
 * @param side {@link Side#CLIENT} for the end of the flow that sends up
 * @param part from 1; a flow goes on in a new part when its files grow large, or after a restart
 */
public record CaptureFile(Path folder, long flow, int side, long part) {
  /** By flow, then side, then time. */
  public static final Comparator<CaptureFile> ORDER =
      Comparator.comparingLong(CaptureFile::flow)
          .thenComparingInt(CaptureFile::side)
          .thenComparingLong(CaptureFile::part);

  private static final Pattern NAME =
      Pattern.compile("flow-([1-9]\\d{0,17})-(client|server)(?:-([1-9]\\d{0,17}))?\\.pcapng");

  /** The capture at a path, or null when that is not the name of one. */
  public static @Nullable CaptureFile at(Path path) {
    Matcher name = NAME.matcher(path.toFile().getName());
    if (!name.matches()) {
      return null;
    }
    return new CaptureFile(
        path.resolveSibling(""),
        Long.parseLong(name.group(1)),
        name.group(2).equals("client") ? Side.CLIENT : Side.SERVER,
        name.group(3) == null ? 1 : Long.parseLong(name.group(3)));
  }

  public String name() {
    return "flow-" + flow + "-" + Side.name(side) + (part == 1 ? "" : "-" + part) + ".pcapng";
  }

  public Path path() {
    return folder.resolve(name());
  }
}
