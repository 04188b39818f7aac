package io.github.bartj.mri;

import io.github.bartj.array.Shape;
import java.util.Arrays;
import java.util.IntSummaryStatistics;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;

/**
 * The regular pattern that undersampled k-space holds in full, besides a block for calibration. In
 * a plane of two axes it has every so many rows, and every so many columns of each, with each row
 * shifted against the last.
 */
final class SamplingLattice {
  static final int MOST_PER_AXIS = 8;
  static final int MOST_UNDERSAMPLING = 16;

  /** A round calibration block fills this much of its box, and scattered samples far less. */
  private static final double LEAST_FILL = 0.7;

  private final int[] sizes = new int[3];
  private final float[] sampled;
  private final int[] lowest = new int[3];
  private final int[] highest = new int[3];

  /** The positions in which the lattice is sought: one plane, since the readouts are whole. */
  private final int[] plane;

  private final int across;
  private final int down;
  private int columns = 1;
  private int rows = 1;
  private int shift;
  private int measured;

  /**
   * @param shape the pattern's, which is 1 along the axes along which it does not change
   * @param sampled not 0 where there is a sample
   */
  SamplingLattice(Shape shape, float[] sampled) {
    Arrays.setAll(sizes, axis -> (int) shape.size(axis));
    this.sampled = sampled;
    int ignored = sizes[2] == 1 ? 2 : sizes[1] == 1 ? 1 : 0;
    across = ignored == 0 ? 1 : 0;
    down = ignored == 2 ? 1 : 2;
    for (int axis = 0; axis < 3; axis++) {
      IntSummaryStatistics range = range(IntStream.range(0, sampled.length), axis, this::has);
      lowest[axis] = range.getMin();
      highest[axis] = range.getMax();
    }
    int middle = (lowest[ignored] + highest[ignored]) / 2;
    plane =
        IntStream.range(0, sampled.length).filter(i -> position(i)[ignored] == middle).toArray();
  }

  /** Finds the densest lattice, and tells whether there is one. */
  boolean find() {
    for (int factor = 1; factor <= MOST_UNDERSAMPLING; factor++) {
      for (rows = 1; rows <= Math.min(MOST_PER_AXIS, sizes[down]); rows++) {
        columns = factor / rows;
        if (rows * columns == factor && columns <= Math.min(MOST_PER_AXIS, sizes[across])) {
          for (shift = 0; shift < columns; shift++) {
            if (findMeasured()) {
              return true;
            }
          }
        }
      }
    }
    return false;
  }

  /** The undersampling, which is also the number of classes of positions. */
  int factor() {
    return rows * columns;
  }

  /** The distance from sample to sample along an axis. */
  int step(int axis) {
    return axis == across ? columns : axis == down ? rows : 1;
  }

  /** Whether the pattern changes from one position to the next along an axis. */
  boolean variesAlong(int axis) {
    return step(axis) > 1 || (axis == down && shift > 0);
  }

  /** Positions of one class have their measured neighbours at the same offsets. */
  int classOf(int[] at) {
    int row = Math.floorDiv(at[down], rows);
    return Math.floorMod(at[down], rows) * columns
        + Math.floorMod(at[across] - shift * row, columns);
  }

  /** Whether the position at an offset from one of a class is on the lattice. */
  boolean isMeasured(int kind, int[] offset) {
    int[] at = offset.clone();
    at[down] += kind / columns;
    at[across] += kind % columns;
    return classOf(at) == measured;
  }

  /** Whether a position lacks a sample, and is not in a part that partial Fourier left out. */
  boolean isGap(int[] at) {
    int index = 0;
    for (int axis = 2; axis >= 0; axis--) {
      int own = Math.min(at[axis], sizes[axis] - 1);
      int near = variesAlong(axis) ? Math.max(columns, rows) : 1;
      if ((own < lowest[axis] && lowest[axis] >= near)
          || (own > highest[axis] && highest[axis] < sizes[axis] - near)) {
        return false;
      }
      index = index * sizes[axis] + own;
    }
    return !has(index);
  }

  private boolean findMeasured() {
    int[] gaps = new int[factor()];
    int[] samples = new int[factor()];
    for (int index : plane) {
      int[] at = position(index);
      if (isInside(at)) {
        (has(index) ? samples : gaps)[classOf(at)]++;
      }
    }
    for (measured = 0; measured < gaps.length; measured++) {
      // A measured sample may happen to be 0.
      if (1000L * gaps[measured] < samples[measured] && othersFormBlock()) {
        return true;
      }
    }
    return false;
  }

  private boolean othersFormBlock() {
    int[] others = Arrays.stream(plane).filter(i -> classOf(position(i)) != measured).toArray();
    IntPredicate inBox = _ -> true;
    for (int axis = 0; axis < 3; axis++) {
      IntSummaryStatistics range = range(Arrays.stream(others), axis, this::has);
      int along = axis;
      inBox =
          inBox.and(
              i -> position(i)[along] >= range.getMin() && position(i)[along] <= range.getMax());
    }
    long filled = Arrays.stream(others).filter(this::has).count();
    return (double) filled >= LEAST_FILL * (double) Arrays.stream(others).filter(inBox).count();
  }

  /** Whether it is among the samples, and not in a corner, which elliptical scans leave out. */
  private boolean isInside(int[] at) {
    double square = 0;
    for (int axis = 0; axis < 3; axis++) {
      if (at[axis] < lowest[axis] || at[axis] > highest[axis]) {
        return false;
      }
      int centre = sizes[axis] / 2;
      double radius = Math.max(1, Math.max(centre - lowest[axis], highest[axis] - centre));
      double distance = axis == across || axis == down ? (at[axis] - centre) / radius : 0;
      square += distance * distance;
    }
    return square < 0.9 || sizes[across] == 1 || sizes[down] == 1;
  }

  private IntSummaryStatistics range(IntStream indices, int axis, IntPredicate chosen) {
    return indices.filter(chosen).map(index -> position(index)[axis]).summaryStatistics();
  }

  private boolean has(int index) {
    return sampled[index] != 0;
  }

  private int[] position(int index) {
    return new int[] {index % sizes[0], index / sizes[0] % sizes[1], index / sizes[0] / sizes[1]};
  }
}
