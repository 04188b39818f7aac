package io.github.bartj.internal.parallel;

import io.github.bartj.internal.Settings;
import io.github.bartj.internal.memory.Fit;
import io.github.bartj.internal.memory.Ledger;
import io.github.bartj.internal.memory.Peaks;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntConsumer;

/**
 * Runs whole jobs of one size at once, each on a single thread. A job's bits therefore depend
 * neither on the thread count nor on its neighbours.
 */
public final class SideBySide {
  private static final ScopedValue<Boolean> INSIDE = ScopedValue.newInstance();

  private SideBySide() {}

  /** Whether this thread runs such a job, and is to ask no other for help. */
  public static boolean isInside() {
    return INSIDE.isBound();
  }

  /**
   * Runs jobs 0 to {@code count - 1}. They may be rehearsed, and must close what they allocate.
   *
   * @param progress told on the calling thread how many jobs have ended
   */
  public static void run(int count, IntConsumer job, IntConsumer progress) {
    int workers = Math.min(count, Settings.THREADS.get());
    Fit.Thrift thrift = Fit.thrift();
    IntConsumer alone =
        index ->
            Fit.asPart(thrift, () -> ScopedValue.where(INSIDE, true).run(() -> job.accept(index)));
    try (var _ = recordOthers(workers - 1, () -> alone.accept(0))) {
      if (Ledger.skipsWork()) {
        alone.accept(0);
        return;
      }
      AtomicInteger ended = new AtomicInteger();
      Pool.run(
          count,
          workers,
          (index, worker) -> {
            alone.accept(index);
            int soFar = ended.incrementAndGet();
            if (worker == 0) {
              progress.accept(soFar);
            }
          });
    }
  }

  /** A ledger sees only its own thread, so it is told the peak of the others' jobs. */
  private static Ledger.Span recordOthers(int others, Runnable job) {
    if (others == 0 || !Ledger.isRecording()) {
      return () -> {};
    }
    long peak = Peaks.bytes(Peaks.of(Ledger.rehearse(job)), Ledger.HOST);
    return Ledger.record(others * peak, Ledger.HOST, Ledger.Kind.ARRAY, () -> {})::run;
  }
}
