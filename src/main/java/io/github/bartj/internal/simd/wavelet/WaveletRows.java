package io.github.bartj.internal.simd.wavelet;

import static io.github.bartj.internal.simd.Lanes.BYTES;

import io.github.bartj.internal.memory.Raw;
import io.github.bartj.internal.memory.View;
import io.github.bartj.internal.memory.Workspace;
import io.github.bartj.internal.parallel.Pool;
import io.github.bartj.internal.simd.Runs;
import java.util.Arrays;

/**
 * The wavelet step along the contiguous axis, between a strided array and rows of whole vectors.
 * Where that axis is not split, the step only copies.
 */
final class WaveletRows implements Pool.Task {
  private static final int PER_VECTOR = BYTES / View.ELEMENT;
  private static final int TASK_ELEMENTS = 4096;

  private final FilterBank bank;
  private final boolean split;
  private final long[] sizes;
  private final long[] strides;
  private final int size;
  private final int vectors;
  private final long rows;
  private final int rowsPerTask;
  private final long partBytes;
  private final long room;
  private final long[][] inputs;
  private boolean forward;
  private long array;
  private long packed;
  private int shift;

  WaveletRows(
      FilterBank bank, boolean split, long[] sizes, long[] strides, int workers, Workspace owner) {
    this.bank = bank;
    this.split = split;
    this.sizes = sizes.clone();
    this.strides = strides.clone();
    size = Math.toIntExact(sizes[0]);
    vectors = Math.ceilDiv(split ? (size + bank.taps - 1) / 2 : size, PER_VECTOR);
    rows = Arrays.stream(sizes).skip(1).reduce(1, Math::multiplyExact);
    rowsPerTask = Math.ceilDiv(TASK_ELEMENTS, size);
    partBytes = (vectors + (long) Math.ceilDiv(bank.taps, PER_VECTOR)) * BYTES;
    room = owner.allocateZeros(workers * 4L * partBytes);
    inputs = new long[workers][bank.taps + 16]; // a cache line apart
  }

  /** Elements in a packed row: the low band, then the high one, each padded. */
  long pitch() {
    return (split ? 2L : 1L) * vectors * PER_VECTOR;
  }

  void run(boolean forward, long array, long packed, int shift) {
    this.forward = forward;
    this.array = array;
    this.packed = packed;
    this.shift = shift;
    int workers = Math.min(inputs.length, Pool.workersFor(rows * size));
    Pool.run(Math.toIntExact(Math.ceilDiv(rows, rowsPerTask)), workers, this);
  }

  @Override
  public void run(int task, int worker) {
    long end = Math.min(rows, (task + 1L) * rowsPerTask);
    for (long row = (long) task * rowsPerTask; row < end; row++) {
      long points = array;
      long rest = row;
      for (int axis = 1; axis < sizes.length; axis++) {
        points += rest % sizes[axis] * strides[axis];
        rest /= sizes[axis];
      }
      long bands = packed + row * pitch() * View.ELEMENT;
      if (split && forward) {
        analyse(bands, points, room + worker * 4L * partBytes, inputs[worker]);
      } else if (split) {
        synthesise(points, bands, room + worker * 4L * partBytes, inputs[worker]);
      } else if (forward) {
        Runs.clear(bands + (vectors - 1L) * BYTES, 1);
        copy(bands, 0, points, 0, size);
      } else {
        copy(points, 0, bands, 0, size);
      }
    }
  }

  private void analyse(long bands, long points, long line, long[] taps) {
    int margin = bank.taps - 2;
    copy(line, margin + shift, points, 0, size - shift);
    copy(line, margin, points, size - shift, shift);
    for (int i = 0; i < margin; i++) {
      extend(line, i);
    }
    for (int i = margin + size; i < 2 * margin + size + size % 2; i++) {
      extend(line, i);
    }
    long even = line + 2 * partBytes;
    long odd = even + partBytes;
    FilterBank.unzip(even, odd, line, (int) (partBytes / BYTES));
    for (int input = 0; input < bank.taps; input++) {
      taps[input] = (input % 2 == 0 ? even : odd) + (long) (input / 2) * View.ELEMENT;
    }
    bank.analyse(bands, bands + (long) vectors * BYTES, taps, vectors);
  }

  private void extend(long line, int index) {
    int source = bank.source(0, index, size);
    long value =
        source == FilterBank.OUTSIDE
            ? 0
            : Raw.getLong(line + (bank.taps - 2L + source) * View.ELEMENT);
    Raw.setLong(line + (long) index * View.ELEMENT, value);
  }

  /** Reads up to a vector and the taps past the row, into lanes that are then dropped. */
  private void synthesise(long points, long bands, long line, long[] taps) {
    for (int input = 0; input < bank.taps; input++) {
      taps[input] =
          bands + (long) (input % 2) * vectors * BYTES + (long) (input / 2) * View.ELEMENT;
    }
    long even = line + 2 * partBytes;
    long odd = even + partBytes;
    int needed = Math.ceilDiv(size, 2 * PER_VECTOR);
    bank.synthesise(even, odd, taps, needed);
    FilterBank.zip(line, even, odd, needed);
    copy(points, 0, line, shift, size - shift);
    copy(points, size - shift, line, 0, shift);
  }

  private static void copy(long target, long to, long source, long from, long count) {
    Raw.copy(target + to * View.ELEMENT, source + from * View.ELEMENT, count * View.ELEMENT);
  }
}
