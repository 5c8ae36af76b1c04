package dev.weir.internal.cli;

import dev.weir.internal.live.Attachment;
import dev.weir.internal.live.RecordAttachment;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options by which a live run is recorded. */
final class RecordOptions {
  @Option(names = "--out", paramLabel = "DIR", description = "Records the run in this folder.")
  private @Nullable Path out;

  /** The run's folder, if it is recorded. */
  @Nullable Path folder() {
    return out;
  }

  Attachment attachment() {
    return new RecordAttachment(out);
  }
}
