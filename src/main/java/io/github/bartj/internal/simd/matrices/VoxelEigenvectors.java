package io.github.bartj.internal.simd.matrices;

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

import io.github.bartj.internal.kernel.EigenMaps;
import io.github.bartj.internal.kernel.EigenMaps.Problem;
import io.github.bartj.internal.memory.Raw;
import io.github.bartj.internal.memory.View;
import io.github.bartj.internal.memory.Workspace;
import io.github.bartj.internal.simd.LaneMoves;
import io.github.bartj.internal.simd.Runs;
import jdk.incubator.vector.FloatVector;
import jdk.incubator.vector.VectorMask;
import jdk.incubator.vector.VectorOperators;

/**
 * One thread's orthogonal iteration, on the matrices of as many voxels of a line as there are
 * lanes.
 */
final class VoxelEigenvectors {
  /** The square of a change that the remaining iterations could not make visible. */
  private static final float SETTLED = 1e-12f;

  /** Of every coil in each starting vector, so that a dead coil cannot stall the iteration. */
  private static final float TRACE = 1e-6f;

  private final Problem problem;
  private final int coils;
  private final int sets;
  private final int terms;
  private final long vectorBytes;
  private final long matrix;
  private final long starts;
  private final long vectors;
  private final long values;
  private final long reference;
  private final long product;
  private final long scalar;
  private final int[] inOrder;

  VoxelEigenvectors(Problem problem, int terms, Workspace owner) {
    this.problem = problem;
    this.terms = terms;
    coils = (int) problem.maps().size(3);
    sets = (int) problem.maps().size(4);
    vectorBytes = (long) Math.ceilDiv(coils, LaneVectors.PANEL) * LaneVectors.PANEL * PAIR;
    matrix = owner.allocateZeros(coils * vectorBytes);
    starts = owner.allocateZeros(sets * vectorBytes);
    vectors = owner.allocateZeros(sets * vectorBytes);
    values = owner.allocateZeros((long) sets * PAIR);
    reference = owner.allocateZeros(vectorBytes);
    product = owner.allocateZeros(vectorBytes);
    scalar = owner.allocateZeros(PAIR);
    inOrder = LaneMoves.inOrder(coils);
    for (int coil = 0; coil < coils; coil++) {
      long given = problem.reference().address() + (long) coil * View.ELEMENT;
      fill(reference + inOrder[coil], Raw.getFloat(given), Raw.getFloat(given + Float.BYTES));
      for (int set = 0; set < sets; set++) {
        double angle = coil * (coil + set + 1.0);
        float real = (coil == sets - 1 - set ? 1 : 0) + TRACE * (float) Math.cos(angle);
        fill(starts + set * vectorBytes + inOrder[coil], real, TRACE * (float) Math.sin(angle));
      }
    }
  }

  /**
   * Writes the maps of {@code count} voxels.
   *
   * @param line the series of the line's matrices along its own axis
   * @param basis a vector for each of its terms
   */
  void compute(long line, long basis, long voxel, int count) {
    fill(scalar, 0, 0);
    for (int row = 0; row < coils; row++) {
      evaluateRow(line, basis, row);
    }
    View wanted = problem.values();
    if (wanted == null && !problem.soft() && !exceeds(scalar, problem.crop() * problem.crop())) {
      Runs.clear(vectors, (int) (sets * vectorBytes / BYTES));
    } else {
      iterate();
    }
    for (int set = 0; set < sets; set++) {
      long vector = vectors + set * vectorBytes;
      LaneColumns.dot(scalar, vector, reference, coils);
      weighPhase(values + (long) set * PAIR);
      LaneVectors.addScaled(vector, 0, 1, scalar, vector, coils);
      store(problem.maps(), voxel, set, vector, count);
      if (wanted != null) {
        store(wanted, voxel, set, values + (long) set * PAIR, count);
      }
    }
  }

  /**
   * Fills a row up to the diagonal, and its mirror image. Adds their squares, which bound λ², to
   * the scalar.
   */
  private void evaluateRow(long line, long basis, int row) {
    long termBytes = (long) coils * coils * View.ELEMENT;
    for (int column = 0; column <= row; column++) {
      long factors = line + (long) (column * coils + row) * View.ELEMENT;
      FloatVector real = FloatVector.zero(F);
      FloatVector imaginary = real;
      for (int term = 0; term < terms; term++) {
        long at = (factors + term * termBytes) & ADDRESS;
        FloatVector wave = fromMemorySegment(F, ALL, (basis + (long) term * BYTES) & ADDRESS, LE);
        real = wave.fma(broadcast(F, ALL.get(JAVA_FLOAT_UNALIGNED, at)), real);
        imaginary =
            wave.fma(broadcast(F, ALL.get(JAVA_FLOAT_UNALIGNED, at + Float.BYTES)), imaginary);
      }
      long lower = (matrix + LaneVectors.element(row, column, coils)) & ADDRESS;
      long upper = (matrix + LaneVectors.element(column, row, coils)) & ADDRESS;
      real.intoMemorySegment(ALL, upper, LE);
      imaginary.neg().intoMemorySegment(ALL, upper + BYTES, LE);
      real.intoMemorySegment(ALL, lower, LE);
      imaginary.intoMemorySegment(ALL, lower + BYTES, LE);
      FloatVector square = real.fma(real, imaginary.mul(imaginary));
      square
          .fma(broadcast(F, column == row ? 1 : 2), fromMemorySegment(F, ALL, scalar & ADDRESS, LE))
          .intoMemorySegment(ALL, scalar & ADDRESS, LE);
    }
  }

  private void iterate() {
    Raw.copy(vectors, starts, sets * vectorBytes);
    boolean moving = true;
    for (int turn = 0; turn < EigenMaps.ITERATIONS && moving; turn++) {
      moving = false;
      for (int set = 0; set < sets; set++) {
        moving |= improve(set);
      }
    }
  }

  private boolean improve(int set) {
    long vector = vectors + set * vectorBytes;
    for (int row = 0; row < coils; row += LaneVectors.PANEL) {
      LaneVectors.multiplyPanel(
          product + inOrder[row], matrix + (long) coils * inOrder[row], vector, coils);
    }
    for (int earlier = set - 1; earlier >= 0; earlier--) {
      LaneColumns.dot(scalar, vectors + earlier * vectorBytes, product, coils);
      LaneVectors.addScaled(product, 1, -1, scalar, vectors + earlier * vectorBytes, coils);
    }
    return LaneVectors.normalise(vector, values + (long) set * PAIR, product, coils, SETTLED);
  }

  /**
   * Scales the scalar to the magnitude that the eigenvalue earns. Where it is 0, its phase is too.
   */
  private void weighPhase(long value) {
    FloatVector eigenvalue = fromMemorySegment(F, ALL, value & ADDRESS, LE);
    FloatVector zero = FloatVector.zero(F);
    FloatVector one = broadcast(F, 1);
    FloatVector weight = one.blend(zero, eigenvalue.lt(problem.crop()));
    if (problem.soft()) {
      FloatVector way =
          eigenvalue.sqrt().sub(problem.crop()).div(1 - problem.crop()).max(-1).min(1);
      weight = way.div(way.fma(way, one)).add(0.5f);
    }
    FloatVector real = fromMemorySegment(F, ALL, scalar & ADDRESS, LE);
    FloatVector imaginary = fromMemorySegment(F, ALL, (scalar + BYTES) & ADDRESS, LE);
    FloatVector length = real.fma(real, imaginary.mul(imaginary)).sqrt();
    VectorMask<Float> none = length.eq(0);
    FloatVector scale = weight.div(length.blend(one, none));
    real.blend(one, none).mul(scale).intoMemorySegment(ALL, scalar & ADDRESS, LE);
    imaginary.mul(scale).intoMemorySegment(ALL, (scalar + BYTES) & ADDRESS, LE);
  }

  private void store(View target, long voxel, int set, long block, int count) {
    int elements = (int) target.size(3);
    long first = target.address() + voxel * View.ELEMENT + set * target.stride(4);
    if (count == LANES) {
      LaneMoves.merge(first, BYTES, target.stride(3), block, inOrder, elements);
      return;
    }
    LaneMoves.merge(product, BYTES, PAIR, block, inOrder, elements);
    for (int i = 0; i < elements; i++) {
      Raw.copy(first + i * target.stride(3), product + inOrder[i], (long) count * View.ELEMENT);
    }
  }

  private static boolean exceeds(long element, float bound) {
    return fromMemorySegment(F, ALL, element & ADDRESS, LE)
        .compare(VectorOperators.GE, 0.999f * bound)
        .anyTrue();
  }

  private static void fill(long element, float real, float imaginary) {
    broadcast(F, real).intoMemorySegment(ALL, element & ADDRESS, LE);
    broadcast(F, imaginary).intoMemorySegment(ALL, (element + BYTES) & ADDRESS, LE);
  }
}
