package dev.weir.internal.packet;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.agrona.concurrent.UnsafeBuffer;
import org.junit.jupiter.api.Test;

class FramePoolTest {
  @Test
  void aFrameHasExactlyOneOwner() {
    try (FramePool pool = FramePool.offHeap(PoolLayout.ofMemory(8192))) {
      int frame = pool.allocate(100);
      assertThatThrownBy(() -> pool.adopt(frame, 0, 100))
          .hasMessageContaining("already has an owner");
      pool.free(frame);
      assertThatThrownBy(() -> pool.free(frame)).hasMessageContaining("has no owner");
    }
  }

  @Test
  void aChainThatDoesNotFitTakesNothing() {
    try (FramePool pool = FramePool.offHeap(PoolLayout.ofMemory(8192))) {
      assertThat(pool.allocate(9000)).isEqualTo(FramePool.NONE);
      assertThat(pool.source().available()).isEqualTo(4);
    }
  }

  @Test
  void segmentsBeyondTwoGibibytesAreReached() {
    try (FramePool pool = FramePool.offHeap(PoolLayout.ofMemory(3L << 30))) {
      int last = pool.layout().segments() - 1;
      pool.adopt(last, 0, 8);
      pool.write(last, 0, new UnsafeBuffer(new byte[] {1, 2, 3, 4, 5, 6, 7, 8}), 0, 8);
      assertThat(new UnsafeBuffer(pool.address() + (3L << 30) - 2048, 8).getByte(7))
          .isEqualTo((byte) 8);
    }
  }
}
