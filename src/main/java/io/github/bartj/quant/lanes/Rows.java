package io.github.bartj.quant.lanes;

import io.github.bartj.internal.kernel.RowKernels;
import io.github.bartj.internal.kernel.RowOperation;
import java.util.Arrays;

/**
 * One thread's arithmetic on real rows. Results lie on a stack, and end when it is released to a
 * mark below them. Methods whose first parameter is {@code out} write there instead.
 */
public final class Rows {
  public static final int WIDTH = RowOperation.WIDTH;

  /** Nothing writes to these. */
  public static final float[] ZEROS = filled(0);

  public static final float[] ONES = filled(1);

  /** Just inside the logarithms of the least and the largest normal float. */
  private static final float LARGEST_EXPONENT = 87;

  private final RowOperation.Kernel[] kernels;
  private final Stack passing = new Stack();
  private final Stack lasting = new Stack();

  Rows(RowKernels provider) {
    kernels =
        Arrays.stream(RowOperation.values()).map(provider::of).toArray(RowOperation.Kernel[]::new);
  }

  /** A row of the caller's own. */
  public static float[] filled(double value) {
    float[] row = new float[WIDTH];
    Arrays.fill(row, (float) value);
    return row;
  }

  public static void copy(float[] out, float[] x) {
    System.arraycopy(x, 0, out, 0, WIDTH);
  }

  public static float largestMagnitude(float[] x) {
    float largest = 0;
    for (float value : x) {
      largest = Math.abs(value) > largest ? Math.abs(value) : largest;
    }
    return largest;
  }

  public int mark() {
    return passing.used;
  }

  public void release(int mark) {
    passing.used = mark;
  }

  /** A row with undefined contents. */
  public float[] take() {
    return passing.take();
  }

  /** a x + b y. */
  public float[] combine(double a, float[] x, double b, float[] y) {
    return combine(take(), a, x, b, y);
  }

  public float[] combine(float[] out, double a, float[] x, double b, float[] y) {
    return run(RowOperation.COMBINE, out, x, y, x, a, b);
  }

  /** a x + b. */
  public float[] affine(double a, float[] x, double b) {
    return run(RowOperation.AFFINE, take(), x, x, x, a, b);
  }

  public float[] multiply(float[] x, float[] y) {
    return multiply(take(), x, y);
  }

  public float[] multiply(float[] out, float[] x, float[] y) {
    return run(RowOperation.MULTIPLY, out, x, y, x, 0, 0);
  }

  /** Adds a x y to out. */
  public float[] addProduct(float[] out, double a, float[] x, float[] y) {
    return run(RowOperation.MULTIPLY_ADD, out, x, y, out, a, 0);
  }

  public float[] divide(float[] x, float[] y) {
    return run(RowOperation.DIVIDE, take(), x, y, x, 0, 0);
  }

  public float[] clamp(float[] x, double lower, double upper) {
    return run(RowOperation.CLAMP, take(), x, x, x, lower, upper);
  }

  /** y where the test is above 0, and else z. */
  public float[] choose(float[] test, float[] y, float[] z) {
    return choose(take(), test, y, z);
  }

  public float[] choose(float[] out, float[] test, float[] y, float[] z) {
    return run(RowOperation.CHOOSE, out, test, y, z, 0, 0);
  }

  /** 1 where x is finite, and NaN elsewhere: a test for {@link #choose}. */
  public float[] isFinite(float[] x) {
    return affine(0, x, 1);
  }

  /** The root, exponential, cosine or sine. */
  float[] function(RowOperation function, float[] x) {
    return run(function, take(), x, x, x, -LARGEST_EXPONENT, LARGEST_EXPONENT);
  }

  /** A row that no release ends. It lasts until {@link #endCurve}. */
  float[] takeLasting() {
    return lasting.take();
  }

  void endCurve() {
    lasting.used = 0;
  }

  /** This one call reaches every kernel, which keeps the compiler from inlining any. */
  private float[] run(
      RowOperation operation, float[] out, float[] x, float[] y, float[] z, double a, double b) {
    kernels[operation.ordinal()].apply(out, x, y, z, (float) a, (float) b);
    return out;
  }

  private static final class Stack {
    private float[][] rows = new float[0][];
    private int used;

    float[] take() {
      if (used == rows.length) {
        rows = Arrays.copyOf(rows, used + 16);
        for (int i = used; i < rows.length; i++) {
          rows[i] = new float[WIDTH];
        }
      }
      return rows[used++];
    }
  }
}
