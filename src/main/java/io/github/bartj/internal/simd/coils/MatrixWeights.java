package io.github.bartj.internal.simd.coils;

import static io.github.bartj.internal.kernel.SubspaceConvolutions.COEFFICIENT_AXIS;
import static io.github.bartj.internal.kernel.SubspaceConvolutions.entries;
import static io.github.bartj.internal.kernel.SubspaceConvolutions.entry;
import static io.github.bartj.internal.memory.Raw.ALL;
import static io.github.bartj.internal.simd.Lanes.ADDRESS;
import static io.github.bartj.internal.simd.Lanes.BYTES;
import static io.github.bartj.internal.simd.Lanes.F;
import static io.github.bartj.internal.simd.Lanes.LANES;
import static io.github.bartj.internal.simd.Lanes.LE;
import static io.github.bartj.internal.simd.Lanes.PAIR;
import static java.lang.foreign.ValueLayout.JAVA_FLOAT_UNALIGNED;
import static jdk.incubator.vector.FloatVector.broadcast;
import static jdk.incubator.vector.FloatVector.fromMemorySegment;

import io.github.bartj.internal.memory.Raw;
import io.github.bartj.internal.memory.View;
import io.github.bartj.internal.memory.Workspace;
import io.github.bartj.internal.parallel.Pool;
import jdk.incubator.vector.FloatVector;

/**
 * The Hermitian matrix of each frequency, in the order in which a {@link MatrixFilter} reads them.
 *
 * <p>A <em>run</em> has one real number of the matrix for each frequency of the last transform. A
 * <em>row</em> has the runs of the upper triangle's real parts, then those of its imaginary parts.
 * A <em>sheet</em> has the rows that one strip needs.
 */
final class MatrixWeights {
  final int coefficients;

  private final boolean real;
  private final boolean perLane;
  private final int bands;
  private final int[] parts;
  private final long runBytes;
  private final long rowBytes;
  private final long sheetBytes;
  private final long address;

  /**
   * Packs the spectra for a filter along an axis, and then across the strips' lines.
   *
   * @param bandAxis the axis whose frequencies fill the lanes; of size 1 if all lanes share theirs
   */
  MatrixWeights(
      CoupledStrips images,
      View spectra,
      boolean real,
      int bandAxis,
      int alongAxis,
      Workspace owner) {
    boolean plane = images.strips.lines > 1;
    int rowAxis = plane ? alongAxis : Strips.NO_AXIS;
    int runAxis = plane ? images.strips.acrossAxis : alongAxis;
    this.real = real;
    coefficients = images.coefficients;
    long across = spectra.size(bandAxis);
    int rows = (int) spectra.size(rowAxis);
    int length = (int) spectra.size(runAxis);
    perLane = across > 1;
    bands = (int) Math.ceilDiv(across, LANES);
    runBytes = (long) length * (perLane ? BYTES : Float.BYTES);
    rowBytes = runBytes * (real ? entries(coefficients) : coefficients * coefficients);
    sheetBytes = rows * rowBytes;

    long[] sizes = spectra.sizes();
    sizes[COEFFICIENT_AXIS] = 1;
    View first = new View(spectra.buffer(), spectra.address(), sizes, spectra.strides());
    parts = images.strips.parts(first);
    long[] sources = images.strips.partAddresses(first);
    address = owner.allocate(sheetBytes * sources.length * bands);
    Source source =
        new Source(
            length,
            spectra.stride(runAxis),
            spectra.stride(bandAxis),
            spectra.stride(COEFFICIENT_AXIS),
            1f / across / rows / length);
    Pool.run(
        sources.length * bands * rows,
        Pool.workersFor(spectra.elements()),
        (task, _) -> {
          long lane = (long) (task / rows % bands) * LANES;
          long from = sources[task / rows / bands] + (task % rows) * spectra.stride(rowAxis);
          int lanes = (int) Math.min(LANES, across - lane);
          packRow(address + task * rowBytes, from + lane * source.laneStride, lanes, source);
        });
  }

  private record Source(
      int length, long runStride, long laneStride, long entryStride, float scale) {}

  /** The address of a row of a problem's sheet. */
  long row(int problem, int band, int row) {
    return address + ((long) parts[problem] * bands + band) * sheetBytes + row * rowBytes;
  }

  /**
   * Sets the target, mirrored and in order, to one coefficient of the matrices times the
   * transformed blocks, which lie {@code pitch} bytes apart.
   */
  void mix(long target, int coefficient, long row, long blocks, long pitch, int[] table) {
    long diagonal = row + entry(coefficient, coefficient) * runBytes;
    LaneProducts.weigh(target, blocks + coefficient * pitch, table, diagonal, perLane);
    for (int other = 0; other < coefficients; other++) {
      if (other != coefficient) {
        int upper = Math.min(coefficient, other);
        int column = Math.max(coefficient, other);
        long block = blocks + other * pitch;
        long reals = row + entry(upper, column) * runBytes;
        addTimes(target, block + BYTES, block, table, reals, 1, 1);
        if (!real) {
          float sign = coefficient < other ? 1 : -1;
          addTimes(target, block, block + BYTES, table, imaginary(row, upper, column), sign, -sign);
        }
      }
    }
  }

  /** Adds weighted vectors to the first and the second half of each of the target's elements. */
  private void addTimes(
      long target,
      long first,
      long second,
      int[] table,
      long run,
      float firstSign,
      float secondSign) {
    FloatVector firstFactor = broadcast(F, firstSign);
    FloatVector secondFactor = broadcast(F, secondSign);
    boolean vectors = perLane;
    for (int i = 0; i < table.length; i++) {
      long to = (target + (long) i * PAIR) & ADDRESS;
      FloatVector weight =
          vectors
              ? fromMemorySegment(F, ALL, (run + (long) i * BYTES) & ADDRESS, LE)
              : broadcast(F, ALL.get(JAVA_FLOAT_UNALIGNED, (run + 4L * i) & ADDRESS));
      fromMemorySegment(F, ALL, (first + table[i]) & ADDRESS, LE)
          .fma(weight.mul(firstFactor), fromMemorySegment(F, ALL, to, LE))
          .intoMemorySegment(ALL, to, LE);
      fromMemorySegment(F, ALL, (second + table[i]) & ADDRESS, LE)
          .fma(weight.mul(secondFactor), fromMemorySegment(F, ALL, to + BYTES, LE))
          .intoMemorySegment(ALL, to + BYTES, LE);
    }
  }

  /** The diagonal has no imaginary parts, so the rest is a triangle with one column less. */
  private long imaginary(long row, int upper, int column) {
    return row + (entries(coefficients) + entry(upper, column - 1)) * runBytes;
  }

  private void packRow(long row, long from, int lanes, Source source) {
    for (int column = 0; column < coefficients; column++) {
      for (int upper = 0; upper <= column; upper++) {
        long spectrum = from + entry(upper, column) * source.entryStride;
        packRun(row + entry(upper, column) * runBytes, spectrum, lanes, source);
        if (!real && upper < column) {
          packRun(imaginary(row, upper, column), spectrum + Float.BYTES, lanes, source);
        }
      }
    }
  }

  private void packRun(long run, long from, int lanes, Source source) {
    int width = perLane ? LANES : 1;
    for (int lane = 0; lane < width; lane++) {
      for (int i = 0; i < source.length; i++) {
        long at = from + lane * source.laneStride + i * source.runStride;
        float weight = lane < lanes ? source.scale * Raw.getFloat(at) : 0;
        Raw.setFloat(run + ((long) i * width + lane) * Float.BYTES, weight);
      }
    }
  }
}
