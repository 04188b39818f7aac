package io.github.bartj.internal.backend;

import static io.github.bartj.internal.backend.LinearAlgebra.bytes;

import io.github.bartj.internal.backend.LinearAlgebra.Form;
import io.github.bartj.internal.memory.Ledger;
import io.github.bartj.internal.memory.Raw;
import io.github.bartj.internal.memory.Workspace;
import java.util.SplittableRandom;

/**
 * The eigenpairs of a positive semidefinite matrix whose values exceed a fraction of the largest,
 * by the block Lanczos method with full reorthogonalisation. The work is in matrix products, and
 * ends soon after the basis has outgrown the wanted space; at worst the basis becomes complete.
 */
public final class DominantSubspace {
  private static final LinearAlgebra BLAS = LinearAlgebra.THREADED;

  /** The residual, relative to the largest eigenvalue, that a dense solver would leave. */
  private static final double ROUNDING = 1e-7;

  /** After a breakdown it takes this many blocks for a repeated eigenvalue to show itself again. */
  private static final int CALM_BLOCKS = 3;

  private final int order;
  private final int block;
  private final long matrix;
  private final long basis;
  private final long projected;
  private final long scratch;
  private final long ritzVectors;
  private final long values;
  private final long product;
  private final long spare;
  private final long gram;
  private final long inverse;
  private final SplittableRandom random = new SplittableRandom(1);
  private int size;
  private int count;

  /** Allocates for a dense matrix of this order, of which both triangles will be filled in. */
  public DominantSubspace(int order, Workspace owner) {
    this.order = order;
    block = Math.min(order, order < 512 ? 12 : 32);
    matrix = owner.allocate(bytes(order, order));
    basis = owner.allocate(bytes(order, order));
    projected = owner.allocate(bytes(order, order));
    scratch = owner.allocate(bytes(order, order));
    ritzVectors = owner.allocate(bytes(order, order));
    values = owner.allocate((long) order * Float.BYTES);
    product = owner.allocate(bytes(order, block));
    spare = owner.allocate(bytes(order, block));
    gram = owner.allocate(bytes(block, block));
    inverse = owner.allocate(bytes(block, block));
  }

  /** Where the caller writes the matrix. It is free for other use after {@link #solve}. */
  public long matrix() {
    return matrix;
  }

  /** The orthonormal eigenvectors that {@link #solve} found, as the columns of a dense matrix. */
  public long vectors() {
    return scratch;
  }

  /** The eigenvalue of one of the {@link #vectors}. */
  public float value(int index) {
    return Raw.getFloat(values + (long) (size - count + index) * Float.BYTES);
  }

  /** Returns how many there are. Between blocks it calls {@code checkpoint}, which may throw. */
  public int solve(double fraction, Runnable checkpoint) {
    if (Ledger.skipsWork()) {
      return 0;
    }
    Raw.clear(product, bytes(order, block));
    double largest = 0;
    double decay = 1;
    int calm = 0;
    for (double noise = 1; ; noise = ROUNDING * largest / 16) {
      checkpoint.run();
      int width = extend(noise);
      long newest = basis + bytes(order, size - width);
      long rows = projected + bytes(size - width, 1);
      BLAS.gemm(
          Form.PLAIN,
          Form.PLAIN,
          order,
          width,
          order,
          1,
          matrix,
          order,
          newest,
          order,
          0,
          product,
          order);
      largest = Math.max(largest, columnNorm(width));
      BLAS.gemm(
          Form.ADJOINT,
          Form.PLAIN,
          width,
          size,
          order,
          1,
          product,
          order,
          basis,
          order,
          0,
          rows,
          order);
      BLAS.gemm(
          Form.PLAIN,
          Form.ADJOINT,
          order,
          width,
          size,
          -1,
          basis,
          order,
          rows,
          order,
          1,
          product,
          order);
      double coupling = columnNorm(width);
      // A wanted vector's share in each new block shrinks by about this ratio.
      double ratio = coupling / (fraction * largest);
      calm = ratio < 1 ? calm + 1 : 0;
      decay = ratio < 1 ? decay * ratio : 1;
      if (size == order || largest == 0 || (calm >= CALM_BLOCKS && decay * fraction < ROUNDING)) {
        double excess = coupling * decompose(fraction, width) / (ROUNDING * value(count - 1));
        if (size == order || !(excess > 1)) {
          break;
        }
        decay = 10 * excess * ROUNDING / fraction;
      }
    }
    if (count > 0) {
      long wanted = ritzVectors + bytes(size, size - count);
      BLAS.gemm(
          Form.PLAIN,
          Form.PLAIN,
          order,
          count,
          size,
          1,
          basis,
          order,
          wanted,
          size,
          0,
          scratch,
          order);
    }
    return count;
  }

  /** Appends the product to the basis. Noise below the rounding error keeps its rank full. */
  private int extend(double noise) {
    int width = Math.min(block, order - size);
    double amplitude = noise / Math.sqrt(order);
    for (long at = product; at < product + bytes(order, width); at += Float.BYTES) {
      Raw.setFloat(at, Raw.getFloat(at) + (float) (amplitude * (random.nextFloat() - 0.5)));
    }
    orthonormalise(spare, product, width, 1e-5f);
    project(spare, width);
    orthonormalise(product, spare, width, 1e-5f);
    project(product, width);
    orthonormalise(basis + bytes(order, size), product, width, 0);
    size += width;
    return width;
  }

  private void project(long columns, int width) {
    if (size > 0) {
      BLAS.gemm(
          Form.ADJOINT,
          Form.PLAIN,
          size,
          width,
          order,
          1,
          basis,
          order,
          columns,
          order,
          0,
          scratch,
          size);
      BLAS.gemm(
          Form.PLAIN,
          Form.PLAIN,
          order,
          width,
          size,
          -1,
          basis,
          order,
          scratch,
          size,
          1,
          columns,
          order);
    }
  }

  /** Cholesky QR. A shift lets it take nearly dependent columns, which a later round completes. */
  private void orthonormalise(long out, long columns, int width, float shift) {
    BLAS.herk(Form.ADJOINT, width, order, 1, columns, order, 0, gram, width);
    float trace = 0;
    for (int i = 0; i < width; i++) {
      trace += Raw.getFloat(gram + bytes(width + 1, i));
    }
    Raw.clear(inverse, bytes(width, width));
    for (int i = 0; i < width; i++) {
      long diagonal = bytes(width + 1, i);
      Raw.setFloat(gram + diagonal, Raw.getFloat(gram + diagonal) + shift * trace);
      Raw.setFloat(inverse + diagonal, 1);
    }
    BLAS.cholesky(width, gram);
    BLAS.solveLower(Form.PLAIN, width, width, gram, inverse);
    BLAS.gemm(
        Form.PLAIN,
        Form.ADJOINT,
        order,
        width,
        width,
        1,
        columns,
        order,
        inverse,
        width,
        0,
        out,
        order);
  }

  /**
   * Solves the projected problem, and returns the largest share of a wanted vector in the last
   * block.
   */
  private double decompose(double fraction, int width) {
    for (int column = 0; column < size; column++) {
      Raw.copy(
          scratch + bytes(size + 1, column),
          projected + bytes(order + 1, column),
          bytes(size - column, 1));
    }
    BLAS.eigenpairs(size, scratch, values, ritzVectors);
    count = size;
    double floor = fraction * Math.max(0, value(count - 1));
    while (count > 0 && !(value(0) > floor)) {
      count--;
    }
    double share = 0;
    for (int column = size - count; column < size; column++) {
      share =
          Math.max(
              share, sumOfSquares(ritzVectors + bytes(size, column + 1) - bytes(width, 1), width));
    }
    return Math.sqrt(share);
  }

  private double columnNorm(int width) {
    return Math.sqrt(sumOfSquares(product, (long) order * width) / width);
  }

  private static double sumOfSquares(long address, long elements) {
    double sum = 0;
    for (long i = 0; i < 2 * elements; i++) {
      double part = Raw.getFloat(address + i * Float.BYTES);
      sum += part * part;
    }
    return sum;
  }
}
