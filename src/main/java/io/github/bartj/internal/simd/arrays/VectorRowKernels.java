package io.github.bartj.internal.simd.arrays;

import static io.github.bartj.internal.kernel.RowOperation.WIDTH;
import static io.github.bartj.internal.simd.Lanes.F;
import static io.github.bartj.internal.simd.Lanes.LANES;
import static jdk.incubator.vector.FloatVector.broadcast;
import static jdk.incubator.vector.FloatVector.fromArray;

import io.github.bartj.internal.kernel.RowKernels;
import io.github.bartj.internal.kernel.RowOperation;
import jdk.incubator.vector.FloatVector;
import jdk.incubator.vector.VectorOperators;

/**
 * Rows on vector kernels. The JDK's own exp and sin give other bits once they are compiled, so
 * these are Taylor series after a reduction of the argument.
 */
public final class VectorRowKernels implements RowKernels {
  /** Adding it rounds to a whole number, which then stands in the lowest bits. */
  private static final float ROUNDER = 3 << 22;

  /** Each constant in parts, of which all but the last multiply without rounding. */
  private static final float LN2_HIGH = 355f / 512;

  private static final float LN2_LOW = (float) (Math.log(2) - LN2_HIGH);
  private static final float PI_HIGH = 201f / 64;
  private static final float PI_MIDDLE = 2029f / (1 << 21);
  private static final float PI_LOW = (float) (Math.PI - PI_HIGH - PI_MIDDLE);

  private static final float[] EXPONENTIAL = series(0, 1, 1);
  private static final float[] COSINE = series(0, 2, -1);
  private static final float[] SINE = series(1, 2, -1);

  @Override
  public RowOperation.Kernel of(RowOperation operation) {
    return switch (operation) {
      case COMBINE -> (out, x, y, _, a, b) -> combine(out, a, x, b, y);
      case AFFINE -> (out, x, _, _, a, b) -> affine(out, a, x, b);
      case MULTIPLY -> (out, x, y, _, _, _) -> multiply(out, x, y);
      case MULTIPLY_ADD -> (out, x, y, z, a, _) -> multiplyAdd(out, a, x, y, z);
      case DIVIDE -> (out, x, y, _, _, _) -> divide(out, x, y);
      case ROOT -> (out, x, _, _, _, _) -> root(out, x);
      case EXPONENTIAL -> (out, x, _, _, a, b) -> exponential(out, x, a, b);
      case COSINE -> (out, x, _, _, _, _) -> wave(out, x, COSINE, 0);
      case SINE -> (out, x, _, _, _, _) -> wave(out, x, SINE, 1);
      case CLAMP -> (out, x, _, _, a, b) -> clamp(out, x, a, b);
      case CHOOSE -> (out, x, y, z, _, _) -> choose(out, x, y, z);
    };
  }

  /** Eight factors signᵏ / (first + k step)!. */
  private static float[] series(int first, int step, int sign) {
    float[] factors = new float[8];
    for (int k = 0; k < factors.length; k++) {
      double factor = Math.pow(sign, k);
      for (int n = 2; n <= first + k * step; n++) {
        factor /= n;
      }
      factors[k] = (float) factor;
    }
    return factors;
  }

  private static void combine(float[] out, float a, float[] x, float b, float[] y) {
    FloatVector first = broadcast(F, a);
    FloatVector second = broadcast(F, b);
    for (int i = 0; i < WIDTH; i += LANES) {
      fromArray(F, x, i).fma(first, fromArray(F, y, i).mul(second)).intoArray(out, i);
    }
  }

  private static void affine(float[] out, float a, float[] x, float b) {
    FloatVector factor = broadcast(F, a);
    FloatVector offset = broadcast(F, b);
    for (int i = 0; i < WIDTH; i += LANES) {
      fromArray(F, x, i).fma(factor, offset).intoArray(out, i);
    }
  }

  private static void multiply(float[] out, float[] x, float[] y) {
    for (int i = 0; i < WIDTH; i += LANES) {
      fromArray(F, x, i).mul(fromArray(F, y, i)).intoArray(out, i);
    }
  }

  private static void multiplyAdd(float[] out, float a, float[] x, float[] y, float[] z) {
    for (int i = 0; i < WIDTH; i += LANES) {
      fromArray(F, x, i).mul(a).fma(fromArray(F, y, i), fromArray(F, z, i)).intoArray(out, i);
    }
  }

  private static void divide(float[] out, float[] x, float[] y) {
    for (int i = 0; i < WIDTH; i += LANES) {
      fromArray(F, x, i).div(fromArray(F, y, i)).intoArray(out, i);
    }
  }

  private static void root(float[] out, float[] x) {
    for (int i = 0; i < WIDTH; i += LANES) {
      fromArray(F, x, i).sqrt().intoArray(out, i);
    }
  }

  private static void clamp(float[] out, float[] x, float lower, float upper) {
    for (int i = 0; i < WIDTH; i += LANES) {
      fromArray(F, x, i).max(lower).min(upper).intoArray(out, i);
    }
  }

  private static void choose(float[] out, float[] x, float[] y, float[] z) {
    for (int i = 0; i < WIDTH; i += LANES) {
      fromArray(F, z, i)
          .blend(fromArray(F, y, i), fromArray(F, x, i).compare(VectorOperators.GT, 0))
          .intoArray(out, i);
    }
  }

  private static void exponential(float[] out, float[] x, float lower, float upper) {
    for (int i = 0; i < WIDTH; i += LANES) {
      FloatVector argument = fromArray(F, x, i).max(lower).min(upper);
      FloatVector rounded = argument.mul(1 / (LN2_HIGH + LN2_LOW)).add(ROUNDER);
      FloatVector n = rounded.sub(ROUNDER);
      FloatVector rest = argument.sub(n.mul(LN2_HIGH)).sub(n.mul(LN2_LOW));
      FloatVector sum = broadcast(F, EXPONENTIAL[7]);
      for (int k = 6; k >= 0; k--) {
        sum = sum.fma(rest, broadcast(F, EXPONENTIAL[k]));
      }
      sum.mul(
              rounded
                  .reinterpretAsInts()
                  .add(127)
                  .lanewise(VectorOperators.LSHL, 23)
                  .reinterpretAsFloats())
          .intoArray(out, i);
    }
  }

  /** The series in r², times r if it is odd, where r is x less the nearest multiple of π. */
  private static void wave(float[] out, float[] x, float[] series, float odd) {
    for (int i = 0; i < WIDTH; i += LANES) {
      FloatVector argument = fromArray(F, x, i);
      FloatVector rounded = argument.mul((float) (1 / Math.PI)).add(ROUNDER);
      FloatVector n = rounded.sub(ROUNDER);
      FloatVector rest = argument.sub(n.mul(PI_HIGH)).sub(n.mul(PI_MIDDLE)).sub(n.mul(PI_LOW));
      FloatVector square = rest.mul(rest);
      FloatVector sum = broadcast(F, series[7]);
      for (int k = 6; k >= 0; k--) {
        sum = sum.fma(square, broadcast(F, series[k]));
      }
      sum.mul(rest.mul(odd).add(1 - odd))
          .reinterpretAsInts()
          .lanewise(
              VectorOperators.XOR, rounded.reinterpretAsInts().lanewise(VectorOperators.LSHL, 31))
          .reinterpretAsFloats()
          .intoArray(out, i);
    }
  }
}
