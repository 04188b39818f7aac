package io.github.bartj.internal.simd.arrays;

import static io.github.bartj.internal.simd.Lanes.BYTES;

import io.github.bartj.internal.memory.Ledger;
import io.github.bartj.internal.memory.Raw;
import io.github.bartj.internal.memory.View;
import io.github.bartj.internal.parallel.Pool;
import io.github.bartj.internal.simd.Runs;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;

/**
 * Walks up to three strided views and hands a kernel contiguous runs of whole vectors. What is not
 * laid out so, a strided run or the end of one, passes through a small stage. The pieces depend on
 * the shapes alone, so sums have the same bits on any number of threads. Each calling thread reuses
 * one instance.
 */
final class ElementLoop implements Pool.Task {
  /** What a kernel does with its first operand. */
  enum Output {
    NONE,
    WRITTEN,
    ACCUMULATED
  }

  /** Returns its part of a sum, or 0. Without an output, {@code out} is room for one vector. */
  @FunctionalInterface
  interface Kernel {
    double run(long out, long x, long y, float a, float b, int vectors);
  }

  private static final int OPERANDS = 3;
  private static final int PER_VECTOR = BYTES / View.ELEMENT;
  private static final int RUN = 1024;
  private static final int STRIDED_RUN = 64;
  private static final int STREAMED_RUN = 16 * RUN;
  private static final long STAGE_BYTES = (long) RUN * View.ELEMENT;
  private static final int MAX_TASKS = 256;
  private static final long TASK_ELEMENTS = 8192;
  private static final ThreadLocal<ElementLoop> LOOPS = ThreadLocal.withInitial(ElementLoop::new);

  // Axis 0 is the run. The summed axes come next, then the kept ones.
  private final long[] sizes = new long[View.AXES + 1];
  private final long[][] strides = new long[OPERANDS][View.AXES + 1];
  private final int[] order = new int[View.AXES];
  private final long[] addresses = new long[OPERANDS];
  private final double[] sums = new double[MAX_TASKS];
  private Stage[] stages = {};
  private int rank;
  private int runLength;
  private long runs;
  private long summed;
  private long pieces;
  private int tasks;
  private Kernel kernel = (_, _, _, _, _, _) -> 0;
  private Output output = Output.NONE;
  private int inputs;
  private float a;
  private float b;

  private ElementLoop() {}

  /** Runs a kernel that reads the first {@code inputs} of x and y. */
  static double run(
      Output output, View out, int inputs, View x, View y, float a, float b, Kernel kernel) {
    if (Ledger.skipsWork()) {
      return 1;
    }
    ElementLoop loop = LOOPS.get();
    loop.kernel = kernel;
    loop.output = output;
    loop.inputs = inputs;
    loop.a = a;
    loop.b = b;
    return loop.run(out, x, y);
  }

  private double run(View out, View x, View y) {
    addresses[0] = out.address();
    addresses[1] = x.address();
    addresses[2] = y.address();
    mergeAxes(out, x, y);
    long elements = orderAxes();
    tasks = Math.clamp(Math.min(pieces, elements / TASK_ELEMENTS), 1, MAX_TASKS);
    int workers = Pool.workersFor(elements);
    while (stages.length < workers) {
      stages = Arrays.copyOf(stages, stages.length + 1);
      stages[stages.length - 1] = new Stage();
    }
    Pool.run(tasks, workers, this);
    double total = 0;
    for (int task = 0; task < tasks; task++) {
      total += sums[task];
    }
    return total;
  }

  private void mergeAxes(View out, View x, View y) {
    rank = 0;
    sortAxes(out.elements() >= x.elements() ? out : x);
    for (int place = 0; place < View.AXES; place++) {
      int axis = order[place];
      long size = Math.max(out.size(axis), Math.max(x.size(axis), y.size(axis)));
      if (size > 1 || (rank == 0 && place == View.AXES - 1)) {
        sizes[rank] = size;
        strides[0][rank] = out.stride(axis);
        strides[1][rank] = x.stride(axis);
        strides[2][rank] = y.stride(axis);
        if (rank > 0 && continues(0) && continues(1) && continues(2)) {
          sizes[rank - 1] *= size;
        } else {
          rank++;
        }
      }
    }
  }

  /** Follows a transposed view through its memory. Axes along which it repeats stay in place. */
  private void sortAxes(View leader) {
    for (int axis = 0; axis < View.AXES; axis++) {
      order[axis] = axis;
      long stride = leader.isContiguous() ? 0 : Math.abs(leader.stride(axis));
      for (int place = axis, earlier = axis - 1; earlier >= 0 && stride > 0; earlier--) {
        if (Math.abs(leader.stride(order[earlier])) > stride) {
          order[place] = order[earlier];
          order[earlier] = axis;
          place = earlier;
        }
      }
    }
  }

  private boolean continues(int operand) {
    return strides[operand][rank] == strides[operand][rank - 1] * sizes[rank - 1];
  }

  /** Returns the number of elements. */
  private long orderAxes() {
    for (int axis = 1; axis < rank && isRunTooShort(); axis++) {
      if (sizes[axis] > sizes[0]) {
        moveAxis(axis, 0);
      }
    }
    int kept = 1;
    summed = 1;
    long outer = 1;
    for (int axis = 1; axis < rank; axis++) {
      if (isSummed(axis)) {
        summed *= sizes[axis];
        moveAxis(axis, kept++);
      } else {
        outer *= sizes[axis];
      }
    }
    // A transposition reads a cache line per element: short runs let the next ones find it there.
    runLength = widestStride() > 64 ? STRIDED_RUN : RUN;
    if (isLongStream()) {
      runLength = STREAMED_RUN;
    }
    runs = Math.ceilDiv(sizes[0], runLength);
    pieces = isSummed(0) ? outer : outer * runs;
    return sizes[0] * summed * outer;
  }

  /** Nothing of it is staged, and long runs let a kernel fetch ahead. */
  private boolean isLongStream() {
    return output == Output.WRITTEN
        && inputs == 1
        && sizes[0] >= 64L * STREAMED_RUN
        && strides[0][0] == View.ELEMENT
        && strides[1][0] == View.ELEMENT;
  }

  /** A run that must be staged anyway needs more elements to pay for finding it. */
  private boolean isRunTooShort() {
    return sizes[0] < (widestStride() > View.ELEMENT ? STRIDED_RUN / 2 : PER_VECTOR);
  }

  private long widestStride() {
    return Math.max(
        Math.abs(strides[0][0]), Math.max(Math.abs(strides[1][0]), Math.abs(strides[2][0])));
  }

  private boolean isSummed(int axis) {
    return output == Output.ACCUMULATED && strides[0][axis] == 0;
  }

  private void moveAxis(int from, int to) {
    moveEntry(sizes, from, to);
    for (long[] operand : strides) {
      moveEntry(operand, from, to);
    }
  }

  private static void moveEntry(long[] entries, int from, int to) {
    long moved = entries[from];
    System.arraycopy(entries, to, entries, to + 1, from - to);
    entries[to] = moved;
  }

  @Override
  public void run(int task, int worker) {
    Stage stage = stages[worker];
    long outer = isSummed(0) ? pieces : pieces / runs;
    boolean runsLast = runLength == STRIDED_RUN;
    double sum = 0;
    for (long piece = pieces * task / tasks; piece < pieces * (task + 1) / tasks; piece++) {
      if (isSummed(0)) {
        stage.sumInto(piece);
      } else {
        long position = runsLast ? piece % outer : piece / runs;
        long run = runsLast ? piece / outer : piece % runs;
        for (long term = 0; term < summed; term++) {
          sum += stage.process(position * summed + term, run);
        }
      }
    }
    sums[task] = sum;
  }

  /** One worker's position and staging memory. */
  private final class Stage {
    private final MemorySegment memory = Arena.ofAuto().allocate(OPERANDS * STAGE_BYTES, 64);
    private final long[] at = new long[OPERANDS];
    private double real;
    private double imaginary;

    /** Adds everything that belongs to one output element, in double precision. */
    void sumInto(long position) {
      real = 0;
      imaginary = 0;
      for (long term = 0; term < summed; term++) {
        for (long run = 0; run < runs; run++) {
          process(position * summed + term, run);
        }
      }
      Raw.setComplex(
          at[0],
          (float) (Raw.getFloat(at[0]) + real),
          (float) (Raw.getFloat(at[0] + Float.BYTES) + imaginary));
    }

    double process(long position, long run) {
      long first = run * runLength;
      for (int operand = 0; operand < OPERANDS; operand++) {
        at[operand] = addresses[operand] + first * strides[operand][0];
      }
      long rest = position;
      for (int axis = 1; axis < rank; axis++) {
        long index = rest % sizes[axis];
        rest /= sizes[axis];
        for (int operand = 0; operand < OPERANDS; operand++) {
          at[operand] += index * strides[operand][axis];
        }
      }
      int count = (int) Math.min(runLength, sizes[0] - first);
      int whole = count - count % PER_VECTOR;
      double sum = whole > 0 ? compute(0, whole) : 0;
      return whole < count ? sum + compute(whole, count - whole) : sum;
    }

    private double compute(int first, int count) {
      long x = inputs > 0 ? enter(1, first, count, true) : 0;
      long y = inputs > 1 ? enter(2, first, count, true) : 0;
      int vectors = Math.ceilDiv(count, PER_VECTOR);
      long stage = memory.address();
      if (output == Output.NONE) {
        return kernel.run(stage, x, y, a, b, vectors);
      }
      if (isSummed(0)) {
        Runs.clear(stage, vectors);
        kernel.run(stage, x, y, a, b, vectors);
        Runs.fold(stage, vectors);
        for (int i = 0; i < Math.min(count, PER_VECTOR); i++) {
          real += Raw.getFloat(stage + (long) i * View.ELEMENT);
          imaginary += Raw.getFloat(stage + (long) i * View.ELEMENT + Float.BYTES);
        }
        return 0;
      }
      long out = enter(0, first, count, output == Output.ACCUMULATED);
      kernel.run(out, x, y, a, b, vectors);
      if (out == stage) {
        Raw.copyElements(at[0] + first * strides[0][0], strides[0][0], stage, View.ELEMENT, count);
      }
      return 0;
    }

    /** Returns where the kernel finds an operand: in place if it can, else on the stage. */
    private long enter(int operand, int first, int count, boolean read) {
      long stride = strides[operand][0];
      long address = at[operand] + first * stride;
      if (stride == View.ELEMENT && count % PER_VECTOR == 0) {
        return address;
      }
      long stage = memory.address() + operand * STAGE_BYTES;
      if (read) {
        for (int unused = count; unused < PER_VECTOR; unused++) {
          Raw.setLong(stage + (long) unused * View.ELEMENT, 0);
        }
        if (stride == 0 && count >= PER_VECTOR) {
          Runs.fill(
              stage,
              Raw.getFloat(address),
              Raw.getFloat(address + Float.BYTES),
              count / PER_VECTOR);
        } else {
          Raw.copyElements(stage, View.ELEMENT, address, stride, count);
        }
      }
      return stage;
    }
  }
}
