package io.github.bartj.internal.parallel;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.bartj.Backends;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Shape;
import io.github.bartj.memory.Memory;
import java.util.concurrent.atomic.AtomicIntegerArray;
import org.junit.jupiter.api.Test;

class SideBySideTest {
  @Test
  void eachJobRunsOnceAndAlone() {
    AtomicIntegerArray workers = new AtomicIntegerArray(5);
    Thread caller = Thread.currentThread();
    SideBySide.run(
        5,
        i -> workers.addAndGet(i, Pool.workersFor(1 << 30)),
        _ -> assertThat(Thread.currentThread()).isSameAs(caller));
    assertThat(workers).containsExactly(1, 1, 1, 1, 1);
  }

  @Test
  void anEstimateCountsEveryThreadsJob() {
    Runnable jobs =
        () -> SideBySide.run(4, _ -> ComplexArray.allocate(Shape.of(1024)).close(), _ -> {});
    assertThat(Memory.estimate(jobs).peakBytes())
        .isEqualTo(8192L * Math.min(4, Backends.getNumThreads()));
  }
}
