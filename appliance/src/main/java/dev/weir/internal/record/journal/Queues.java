package dev.weir.internal.record.journal;

import java.nio.file.Path;
import net.openhft.chronicle.queue.ChronicleQueue;
import net.openhft.chronicle.queue.RollCycles;
import net.openhft.chronicle.queue.impl.single.SingleChronicleQueueBuilder;

/** The only place where a queue is opened, so that Chronicle never starts with its reporting on. */
final class Queues {
  // An excerpt must fit a quarter of this, and the sparse file grows by it.
  private static final int BLOCK_BYTES = 1 << 20;

  static {
    System.setProperty("chronicle.analytics.disable", "true");
    System.setProperty("chronicle.announcer.disable", "true");
    // The recorder watches the disk itself.
    System.setProperty("chronicle.disk.monitor.disable", "true");
  }

  private Queues() {}

  /**
   * Whether a queue's file is whole blocks and their overlap. Reading a shorter one would fault.
   */
  static boolean isWholeLength(long bytes) {
    return bytes > BLOCK_BYTES && bytes % BLOCK_BYTES == BLOCK_BYTES / 4;
  }

  static ChronicleQueue open(Path part, boolean readOnly) {
    return SingleChronicleQueueBuilder.binary(part)
        .rollCycle(RollCycles.FAST_DAILY)
        // With its clock stopped a part is one file, whatever the wall clock does.
        .timeProvider(() -> 0)
        .blockSize(BLOCK_BYTES)
        .readOnly(readOnly)
        .build();
  }
}
