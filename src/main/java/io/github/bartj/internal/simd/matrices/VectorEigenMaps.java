package io.github.bartj.internal.simd.matrices;

import static io.github.bartj.internal.memory.Raw.ALL;
import static io.github.bartj.internal.simd.Lanes.ADDRESS;
import static io.github.bartj.internal.simd.Lanes.BYTES;
import static io.github.bartj.internal.simd.Lanes.F;
import static io.github.bartj.internal.simd.Lanes.LANES;
import static io.github.bartj.internal.simd.Lanes.LE;
import static jdk.incubator.vector.FloatVector.broadcast;
import static jdk.incubator.vector.FloatVector.fromMemorySegment;

import io.github.bartj.internal.kernel.EigenMaps;
import io.github.bartj.internal.memory.Raw;
import io.github.bartj.internal.memory.View;
import io.github.bartj.internal.memory.Workspace;
import io.github.bartj.internal.parallel.Pool;
import java.util.Arrays;
import java.util.Comparator;
import java.util.function.DoubleConsumer;
import java.util.stream.IntStream;
import jdk.incubator.vector.FloatVector;

/** Sums the series one axis at a time, so that only one plane's and one line's terms ever exist. */
public final class VectorEigenMaps implements EigenMaps {
  /** Multiplications between two reports of progress, per thread: a few hundredths of a second. */
  private static final long WORK_PER_REPORT = 1L << 28;

  @Override
  public void compute(Problem problem, DoubleConsumer progress) {
    // Axes of size 1 go last, which leaves the memory as it is.
    int[] axes =
        IntStream.range(0, 3)
            .boxed()
            .sorted(Comparator.comparing(axis -> problem.maps().size(axis) == 1))
            .mapToInt(axis -> axis)
            .toArray();
    int[] sizes =
        Arrays.stream(axes).map(axis -> Math.toIntExact(problem.maps().size(axis))).toArray();
    int[] terms = Arrays.stream(axes).map(axis -> (int) problem.series().size(2 + axis)).toArray();
    int lines = Math.multiplyExact(sizes[1], sizes[2]);
    long workPerLine = problem.maps().elements() / lines * problem.maps().size(3) * ITERATIONS;
    try (Workspace owner = new Workspace()) {
      long basis = lanesOfWaves(sizes[0], terms[0], owner);
      Worker[] workers =
          new Worker[Math.min(lines, Pool.workersFor(lines * workPerLine / ITERATIONS))];
      Arrays.setAll(workers, _ -> new Worker(problem, sizes, terms, basis, owner));
      int batch =
          Math.clamp(
              WORK_PER_REPORT / workPerLine * workers.length,
              Math.min(lines, workers.length),
              lines);
      for (int done = 0; done < lines; done += batch) {
        int first = done;
        int count = Math.min(batch, lines - done);
        Pool.run(count, workers.length, (line, worker) -> workers[worker].line(first + line));
        progress.accept((double) (first + count) / lines);
      }
    }
  }

  private static float wave(int term, int terms, int position, int size) {
    int frequency = term - terms / 2;
    double angle = 2 * Math.PI * Math.abs(frequency) * (position - (size >> 1)) / size;
    return (float) (frequency < 0 ? Math.sin(angle) : Math.cos(angle));
  }

  /**
   * For each group of voxels along a line, a vector per term. The last voxel fills the spare lanes.
   */
  private static long lanesOfWaves(int size, int terms, Workspace owner) {
    int groups = Math.ceilDiv(size, LANES);
    long table = owner.allocate((long) groups * terms * BYTES);
    for (int x = 0; x < groups * LANES; x++) {
      for (int term = 0; term < terms; term++) {
        long at =
            table + (long) (x / LANES * terms + term) * BYTES + (long) (x % LANES) * Float.BYTES;
        Raw.setFloat(at, wave(term, terms, Math.min(x, size - 1), size));
      }
    }
    return table;
  }

  private static final class Worker {
    private final long series;
    private final int[] sizes;
    private final int[] terms;
    private final long basis;
    private final VoxelEigenvectors solver;
    private final long lineBytes;
    private final long line;
    private final long plane;
    private final float[] waves;
    private int planeNumber = -1;

    Worker(Problem problem, int[] sizes, int[] terms, long basis, Workspace owner) {
      this.sizes = sizes;
      this.terms = terms;
      this.basis = basis;
      series = problem.series().address();
      solver = new VoxelEigenvectors(problem, terms[0], owner);
      lineBytes = problem.series().elements() / terms[1] / terms[2] * View.ELEMENT;
      line = owner.allocate(lineBytes);
      plane = terms[2] == 1 ? series : owner.allocate(lineBytes * terms[1]);
      waves = new float[Math.max(terms[1], terms[2])];
    }

    void line(int number) {
      if (terms[2] > 1 && planeNumber != number / sizes[1]) {
        planeNumber = number / sizes[1];
        sum(plane, series, lineBytes * terms[1], 2, planeNumber);
      }
      sum(line, plane, lineBytes, 1, number % sizes[1]);
      for (int x = 0; x < sizes[0]; x += LANES) {
        long waveLanes = basis + (long) x * terms[0] * Float.BYTES;
        solver.compute(
            line, waveLanes, (long) number * sizes[0] + x, Math.min(LANES, sizes[0] - x));
      }
    }

    private void sum(long out, long in, long bytes, int axis, int position) {
      for (int term = 0; term < terms[axis]; term++) {
        waves[term] = wave(term, terms[axis], position, sizes[axis]);
      }
      for (long at = 0; at < bytes && bytes >= BYTES; at += BYTES) {
        // The last vector overlaps the one before, which gets the same values again.
        long offset = Math.min(at, bytes - BYTES);
        sumVector(out + offset, in + offset, bytes, terms[axis]);
      }
      for (long at = 0; at < bytes && bytes < BYTES; at += Float.BYTES) {
        float sum = 0;
        for (int term = 0; term < terms[axis]; term++) {
          sum += waves[term] * Raw.getFloat(in + at + term * bytes);
        }
        Raw.setFloat(out + at, sum);
      }
    }

    private void sumVector(long out, long in, long stride, int count) {
      FloatVector sum = FloatVector.zero(F);
      for (int term = 0; term < count; term++) {
        sum =
            fromMemorySegment(F, ALL, (in + term * stride) & ADDRESS, LE)
                .fma(broadcast(F, waves[term]), sum);
      }
      sum.intoMemorySegment(ALL, out & ADDRESS, LE);
    }
  }
}
