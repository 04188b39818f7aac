package io.github.bartj.internal.simd.gridding;

import static io.github.bartj.internal.memory.Raw.ALL;
import static io.github.bartj.internal.simd.Lanes.ADDRESS;
import static io.github.bartj.internal.simd.Lanes.BYTES;
import static io.github.bartj.internal.simd.Lanes.F;
import static io.github.bartj.internal.simd.Lanes.LANES;
import static io.github.bartj.internal.simd.Lanes.LE;
import static jdk.incubator.vector.FloatVector.broadcast;

import io.github.bartj.internal.kernel.KaiserBessel;
import io.github.bartj.internal.kernel.NufftEngine.Problem;
import io.github.bartj.internal.memory.Ledger;
import io.github.bartj.internal.memory.Raw;
import io.github.bartj.internal.memory.Workspace;
import io.github.bartj.internal.parallel.Pool;
import jdk.incubator.vector.FloatVector;

/**
 * One frame's samples, sorted by the grid row in which their kernel begins. Each has a record of
 * whole vectors: the byte offset of its first cell in the row, then its weights along each axis.
 */
final class SortedSamples {
  /** Samples that one task takes. */
  static final int CHUNK = 2048;

  /** Within a row, samples are ordered by groups of 2^3 cells, which keeps their cells cached. */
  private static final int GROUP_BITS = 3;

  final long records;
  final int recordBytes;

  /** The address of each sample's place in the sorted order, as an int. */
  final long places;

  private final GridAxis[] axes;
  private final long rowStarts;

  SortedSamples(Problem problem, int frame, GridAxis[] axes, Workspace owner) {
    this.axes = axes;
    int count = problem.samples();
    recordBytes = Math.ceilDiv(weightsOffset(axes, axes.length), BYTES) * BYTES;
    records = owner.allocate((long) count * recordBytes + Footprints.OVERREAD);
    places = owner.allocate((long) count * Integer.BYTES);
    int rows = Math.multiplyExact(axes[1].cells, axes[2].cells);
    rowStarts = owner.allocate((rows + 1L) * Integer.BYTES);
    long first = (long) frame * count;
    int workers = Pool.workersFor(4L * count);
    int groups = (axes[0].cells >> GROUP_BITS) + 1;
    Pool.run(
        Math.ceilDiv(count, CHUNK),
        workers,
        (chunk, _) -> {
          for (int i = chunk * CHUNK; i < Math.min(count, (chunk + 1L) * CHUNK); i++) {
            Raw.setInt(places + (long) i * Integer.BYTES, key(problem, first + i, groups));
          }
        });
    placeByKey(count, rows, groups);
    float[] table = polynomialTable();
    Pool.run(
        Math.ceilDiv(count, CHUNK),
        workers,
        (chunk, _) -> {
          for (int i = chunk * CHUNK; i < Math.min(count, (chunk + 1L) * CHUNK); i++) {
            long place = Raw.getInt(places + (long) i * Integer.BYTES);
            weigh(records + place * recordBytes, problem, first + i, table);
          }
        });
  }

  /** The byte offset in a record of the weights along an axis. */
  static int weightsOffset(GridAxis[] axes, int axis) {
    int floats = 1;
    for (int i = 0; i < axis; i++) {
      floats += axes[i].width;
    }
    return floats * Float.BYTES;
  }

  /** The place of the first sample that begins in this row or a later one. */
  int rowStart(int row) {
    return Raw.getInt(rowStarts + (long) row * Integer.BYTES);
  }

  private int key(Problem problem, long sample, int groups) {
    int x = axes[0].firstCell(edge(problem, sample, 0));
    int y = axes[1].firstCell(edge(problem, sample, 1));
    int z = axes[2].firstCell(edge(problem, sample, 2));
    return (z * axes[1].cells + y) * groups + (x >> GROUP_BITS);
  }

  private double edge(Problem problem, long sample, int axis) {
    GridAxis along = axes[axis];
    return along.edge(along.points > 1 ? problem.coordinate(sample, along.coordinate) : 0);
  }

  /** A stable counting sort, which replaces each key by its place. */
  private void placeByKey(int count, int rows, int groups) {
    int keys = Math.multiplyExact(rows, groups);
    try (Workspace scratch = new Workspace()) {
      long next = scratch.allocateZeros((keys + 1L) * Integer.BYTES);
      if (Ledger.skipsWork()) {
        return;
      }
      for (long at = 0; at < (long) count * Integer.BYTES; at += Integer.BYTES) {
        increment(next + (Raw.getInt(places + at) + 1L) * Integer.BYTES);
      }
      int total = 0;
      for (long at = 0; at <= (long) keys * Integer.BYTES; at += Integer.BYTES) {
        total += Raw.getInt(next + at);
        Raw.setInt(next + at, total);
      }
      for (long row = 0; row <= rows; row++) {
        Raw.setInt(
            rowStarts + row * Integer.BYTES, Raw.getInt(next + row * groups * Integer.BYTES));
      }
      for (long at = 0; at < (long) count * Integer.BYTES; at += Integer.BYTES) {
        Raw.setInt(places + at, increment(next + (long) Raw.getInt(places + at) * Integer.BYTES));
      }
    }
  }

  private static int increment(long address) {
    int before = Raw.getInt(address);
    Raw.setInt(address, before + 1);
    return before;
  }

  /**
   * Rows as long as a record: one per axis that marks its lanes, then the powers, highest first.
   */
  private float[] polynomialTable() {
    int floats = recordBytes / Float.BYTES;
    int terms = 1;
    for (GridAxis axis : axes) {
      terms = Math.max(terms, axis.kernel == null ? 1 : axis.kernel.terms());
    }
    float[] table = new float[(axes.length + terms) * floats];
    for (int axis = 0; axis < axes.length; axis++) {
      KaiserBessel kernel = axes[axis].kernel;
      for (int tap = 0; tap < axes[axis].width; tap++) {
        int lane = weightsOffset(axes, axis) / Float.BYTES + tap;
        table[axis * floats + lane] = 1;
        for (int power = 0; power < terms; power++) {
          table[(axes.length + terms - 1 - power) * floats + lane] =
              kernel != null ? kernel.coefficient(tap, power) : power == 0 ? 1 : 0;
        }
      }
    }
    return table;
  }

  private void weigh(long record, Problem problem, long sample, float[] table) {
    double x = edge(problem, sample, 0);
    double y = edge(problem, sample, 1);
    double z = edge(problem, sample, 2);
    evaluate(record, fraction(x), fraction(y), fraction(z), table, recordBytes / Float.BYTES);
    Raw.setInt(record, axes[0].firstCell(x) * BYTES);
  }

  private static float fraction(double edge) {
    return (float) (2 * (Math.ceil(edge) - edge) - 1);
  }

  private static void evaluate(long record, float x, float y, float z, float[] table, int floats) {
    for (int lane = 0; lane < floats; lane += LANES) {
      FloatVector t = FloatVector.fromArray(F, table, lane).mul(broadcast(F, x));
      t = FloatVector.fromArray(F, table, floats + lane).fma(broadcast(F, y), t);
      t = FloatVector.fromArray(F, table, 2 * floats + lane).fma(broadcast(F, z), t);
      FloatVector sum = FloatVector.fromArray(F, table, 3 * floats + lane);
      for (int at = 4 * floats + lane; at < table.length; at += floats) {
        sum = sum.fma(t, FloatVector.fromArray(F, table, at));
      }
      sum.intoMemorySegment(ALL, (record + (long) lane * Float.BYTES) & ADDRESS, LE);
    }
  }
}
