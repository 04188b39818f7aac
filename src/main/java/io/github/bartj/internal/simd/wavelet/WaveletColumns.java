package io.github.bartj.internal.simd.wavelet;

import static io.github.bartj.internal.simd.Lanes.BYTES;

import io.github.bartj.internal.memory.View;
import io.github.bartj.internal.memory.Workspace;
import io.github.bartj.internal.parallel.Pool;

/** The wavelet step along an outer axis of a packed array: low band first, then the high one. */
final class WaveletColumns implements Pool.Task {
  private static final int RUN_VECTORS = 64;
  private static final int TASK_VECTORS = 512;

  private final FilterBank bank;
  private final long innerBytes;
  private final int size;
  private final int band;
  private final long outer;
  private final long runs;
  private final int stepsPerTask;
  private final int tasksPerRun;
  private final long discarded;
  private final long zeros;
  private final long[][] inputs;
  private boolean forward;
  private long points;
  private long bands;
  private int shift;

  /**
   * {@code inner} elements, which fill whole vectors, lie below the axis and {@code outer} above.
   */
  WaveletColumns(FilterBank bank, long inner, int size, long outer, int workers, Workspace owner) {
    this.bank = bank;
    this.size = size;
    this.outer = outer;
    innerBytes = inner * View.ELEMENT;
    band = (size + bank.taps - 1) / 2;
    runs = Math.ceilDiv(innerBytes, (long) RUN_VECTORS * BYTES);
    stepsPerTask = (int) Math.ceilDiv(TASK_VECTORS, Math.min(RUN_VECTORS, innerBytes / BYTES));
    tasksPerRun = Math.ceilDiv(band, stepsPerTask);
    discarded = owner.allocate((long) workers * RUN_VECTORS * BYTES);
    zeros = owner.allocateZeros((long) RUN_VECTORS * BYTES);
    inputs = new long[workers][bank.taps + 16]; // a cache line apart
  }

  void run(boolean forward, long points, long bands, int shift) {
    this.forward = forward;
    this.points = points;
    this.bands = bands;
    this.shift = shift;
    int workers =
        Math.min(inputs.length, Pool.workersFor(innerBytes / View.ELEMENT * size * outer));
    Pool.run(Math.toIntExact(outer * tasksPerRun), workers, this);
  }

  @Override
  public void run(int task, int worker) {
    long index = task / tasksPerRun;
    int first = task % tasksPerRun * stepsPerTask;
    int end = Math.min(first + stepsPerTask, forward ? band : Math.ceilDiv(size, 2));
    long[] taps = inputs[worker];
    for (long run = 0; run < runs; run++) {
      long offset = run * RUN_VECTORS * BYTES;
      int vectors = (int) Math.min(RUN_VECTORS, (innerBytes - offset) / BYTES);
      long line = points + index * size * innerBytes + offset;
      long low = bands + index * 2 * band * innerBytes + offset;
      long high = low + band * innerBytes;
      for (int j = first; j < end; j++) {
        if (forward) {
          for (int input = 0; input < bank.taps; input++) {
            int source = bank.source(j, input, size);
            taps[input] = source == FilterBank.OUTSIDE ? zeros : point(line, source);
          }
          bank.analyse(low + j * innerBytes, high + j * innerBytes, taps, vectors);
        } else {
          for (int input = 0; input < bank.taps; input++) {
            taps[input] = (input % 2 == 0 ? low : high) + (j + input / 2) * innerBytes;
          }
          long odd =
              2 * j + 1 < size
                  ? point(line, 2 * j + 1)
                  : discarded + (long) worker * RUN_VECTORS * BYTES;
          bank.synthesise(point(line, 2 * j), odd, taps, vectors);
        }
      }
    }
  }

  private long point(long line, int shifted) {
    return line + (shifted < shift ? shifted - shift + size : shifted - shift) * innerBytes;
  }
}
