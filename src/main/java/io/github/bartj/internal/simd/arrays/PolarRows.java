package io.github.bartj.internal.simd.arrays;

import static io.github.bartj.internal.kernel.RowOperation.WIDTH;
import static io.github.bartj.internal.memory.Raw.ALL;
import static io.github.bartj.internal.simd.Lanes.BYTES;
import static io.github.bartj.internal.simd.Lanes.F;
import static io.github.bartj.internal.simd.Lanes.KEEP_REAL;
import static io.github.bartj.internal.simd.Lanes.LANES;
import static io.github.bartj.internal.simd.Lanes.LE;
import static io.github.bartj.internal.simd.Lanes.SWAP;
import static jdk.incubator.vector.FloatVector.broadcast;
import static jdk.incubator.vector.FloatVector.fromArray;
import static jdk.incubator.vector.FloatVector.fromMemorySegment;
import static jdk.incubator.vector.VectorOperators.ASHR;
import static jdk.incubator.vector.VectorOperators.I2F;

import io.github.bartj.internal.kernel.RowOperation;
import io.github.bartj.internal.memory.Raw;
import io.github.bartj.internal.memory.View;
import io.github.bartj.internal.simd.Lanes;
import java.util.Arrays;
import jdk.incubator.vector.FloatVector;
import jdk.incubator.vector.IntVector;
import jdk.incubator.vector.VectorMask;
import jdk.incubator.vector.VectorOperators;

/**
 * The functions that go through a number's magnitude and phase. A run is taken apart into a row of
 * real parts and one of imaginary parts, so that no lane idles. Each thread has its own rows.
 */
final class PolarRows {
  /** Replaces the numbers in the rows by a function of them. */
  interface Formula {
    void apply(PolarRows rows, float parameter);
  }

  private static final int VECTORS = 2 * WIDTH / LANES;
  private static final ThreadLocal<PolarRows> ROWS = ThreadLocal.withInitial(PolarRows::new);
  private static final RowOperation.Kernel EXPONENTIAL = kernel(RowOperation.EXPONENTIAL);
  private static final RowOperation.Kernel COSINE = kernel(RowOperation.COSINE);
  private static final RowOperation.Kernel SINE = kernel(RowOperation.SINE);
  private static final RowOperation.Kernel AFFINE = kernel(RowOperation.AFFINE);

  /** Beyond it the sine's kernel loses digits. */
  private static final float LARGEST_ANGLE = 1e4f;

  private static final int EXPONENT_BITS = 0xff << 23;
  private static final int ONE = Float.floatToRawIntBits(1);
  private static final int ROOT_OF_HALF = Float.floatToRawIntBits((float) Math.sqrt(0.5));
  private static final float PI = (float) Math.PI;

  private final float[] real = new float[WIDTH];
  private final float[] imaginary = new float[WIDTH];
  private final float[] angles = new float[WIDTH];
  private final float[] spare = new float[WIDTH];

  /** Where the next rows will be read and these written, or 0. */
  private long nextIn;

  private long nextOut;

  /** It keeps the compiler from dropping the reads that fetch ahead. */
  @SuppressWarnings("UnusedVariable")
  private int fetched;

  private PolarRows() {}

  static void run(long out, long x, int vectors, float parameter, Formula formula) {
    PolarRows rows = ROWS.get();
    for (int first = 0; first < vectors; first += VECTORS) {
      int count = Math.min(VECTORS, vectors - first);
      rows.load(x + (long) first * BYTES, count);
      boolean more = first + 2 * VECTORS <= vectors;
      rows.nextIn = more ? x + (long) (first + VECTORS) * BYTES : 0;
      rows.nextOut = more ? out + (long) first * BYTES : 0;
      formula.apply(rows, parameter);
      rows.store(out + (long) first * BYTES, count);
    }
  }

  void phase() {
    takeAngles(real, 1);
    Arrays.fill(imaginary, 0);
  }

  void logarithm() {
    takeAngles(angles, 1);
    takeLogarithms(1, 0);
    System.arraycopy(angles, 0, imaginary, 0, WIDTH);
  }

  void exponential() {
    AFFINE.apply(real, real, real, real, 0.5f, 0);
    fromHalvedLogarithms(imaginary);
  }

  void power(float exponent) {
    takeAngles(angles, exponent);
    takeLogarithms(exponent / 2, Float.NEGATIVE_INFINITY);
    fromHalvedLogarithms(angles);
  }

  /** The root of a magnitude is always in range, and its square overflows or vanishes rightly. */
  private void fromHalvedLogarithms(float[] phases) {
    EXPONENTIAL.apply(real, real, real, real, -80, 80);
    if (isWithin(phases, 0, 0)) {
      Arrays.fill(spare, 1);
      Arrays.fill(imaginary, 0);
    } else if (!isWithin(phases, -LARGEST_ANGLE, LARGEST_ANGLE)) {
      for (int i = 0; i < WIDTH; i++) {
        spare[i] = (float) Math.cos(phases[i]);
        imaginary[i] = (float) Math.sin(phases[i]);
      }
    } else {
      COSINE.apply(spare, phases, phases, phases, 0, 0);
      SINE.apply(imaginary, phases, phases, phases, 0, 0);
    }
    scaleBySquares();
  }

  private static boolean isWithin(float[] row, float least, float most) {
    for (int i = 0; i < WIDTH; i += LANES) {
      FloatVector values = fromArray(F, row, i);
      if (!values
          .compare(VectorOperators.GE, least)
          .and(values.compare(VectorOperators.LE, most))
          .allTrue()) {
        return false;
      }
    }
    return true;
  }

  private void scaleBySquares() {
    for (int i = 0; i < WIDTH; i += LANES) {
      fetch(nextIn, i);
      fetch(nextOut, i);
      FloatVector root = fromArray(F, real, i);
      fromArray(F, imaginary, i).mul(root).mul(root).intoArray(imaginary, i);
      fromArray(F, spare, i).mul(root).mul(root).intoArray(real, i);
    }
  }

  /** An odd last vector is paired with itself. What follows it is cleared of earlier runs. */
  private void load(long x, int vectors) {
    if (vectors < VECTORS) {
      Arrays.fill(real, 0);
      Arrays.fill(imaginary, 0);
    }
    VectorMask<Float> odd = KEEP_REAL.eq(0f);
    for (int i = 0; i < vectors; i += 2) {
      FloatVector u = fromMemorySegment(F, ALL, x + (long) i * BYTES, LE);
      FloatVector v = fromMemorySegment(F, ALL, x + second(i, vectors), LE);
      u.blend(v.rearrange(SWAP), odd).intoArray(real, i / 2 * LANES);
      u.rearrange(SWAP).blend(v, odd).intoArray(imaginary, i / 2 * LANES);
    }
  }

  private void store(long out, int vectors) {
    VectorMask<Float> odd = KEEP_REAL.eq(0f);
    for (int i = 0; i < vectors; i += 2) {
      FloatVector u = fromArray(F, real, i / 2 * LANES);
      FloatVector v = fromArray(F, imaginary, i / 2 * LANES);
      u.blend(v.rearrange(SWAP), odd).intoMemorySegment(ALL, out + (long) i * BYTES, LE);
      u.rearrange(SWAP).blend(v, odd).intoMemorySegment(ALL, out + second(i, vectors), LE);
    }
  }

  /** Java has no prefetch. A read among arithmetic lets memory work while the processor does. */
  private void fetch(long row, int index) {
    if (row != 0) {
      long at = (row + (long) index * View.ELEMENT) & Lanes.ADDRESS;
      fetched += Raw.getInt(at) + Raw.getInt(at + BYTES);
    }
  }

  private static long second(int first, int vectors) {
    return (long) Math.min(first + 1, vectors - 1) * BYTES;
  }

  private void takeAngles(float[] out, float factor) {
    if (isWithin(imaginary, 0, 0) && isWithin(real, 0, Float.MAX_VALUE)) {
      Arrays.fill(out, 0);
      return;
    }
    measureFromDiagonal();
    for (int i = 0; i < WIDTH; i += LANES) {
      FloatVector angle = fromArray(F, spare, i);
      FloatVector upper = angle.blend(broadcast(F, PI).sub(angle), fromArray(F, real, i).lt(0f));
      upper.blend(upper.neg(), fromArray(F, imaginary, i).lt(0f)).mul(factor).intoArray(out, i);
    }
  }

  /** The angle in the first quadrant, from the nearest of its two edges and its diagonal. */
  private void measureFromDiagonal() {
    float sector = (float) Math.tan(Math.PI / 8);
    for (int i = 0; i < WIDTH; i += LANES) {
      fetch(nextIn, i);
      fetch(nextOut, i);
      FloatVector x = fromArray(F, real, i).abs();
      FloatVector y = fromArray(F, imaginary, i).abs();
      VectorMask<Float> flat = y.lt(x.mul(sector));
      VectorMask<Float> steep = x.lt(y.mul(sector));
      FloatVector run = x.add(y).blend(x, flat).blend(y, steep);
      FloatVector t = y.sub(x).blend(y, flat).blend(x.neg(), steep).div(run);
      FloatVector square = t.mul(t);
      FloatVector sum = broadcast(F, -1f / 15);
      for (int k = 6; k >= 0; k--) {
        sum = sum.fma(square, broadcast(F, (1 - 2 * (k & 1)) / (2f * k + 1)));
      }
      sum.fma(t, broadcast(F, PI / 4).blend(0f, flat).blend(PI / 2, steep))
          .blend(0f, run.eq(0f))
          .intoArray(spare, i);
    }
  }

  /** Replaces the real parts by a factor times the logarithms of the magnitudes. */
  private void takeLogarithms(float factor, float atZero) {
    splitSquares();
    for (int i = 0; i < WIDTH; i += LANES) {
      fetch(nextOut, i);
      FloatVector square = fromArray(F, real, i);
      IntVector shifted = square.reinterpretAsInts().sub(ROOT_OF_HALF);
      FloatVector nearOne = shifted.and((1 << 23) - 1).add(ROOT_OF_HALF).reinterpretAsFloats();
      FloatVector twos = (FloatVector) shifted.lanewise(ASHR, 23).convert(I2F, 0);
      FloatVector t = nearOne.sub(1).div(nearOne.add(1));
      FloatVector tt = t.mul(t);
      FloatVector sum = broadcast(F, 1f / 9);
      for (int k = 3; k >= 0; k--) {
        sum = sum.fma(tt, broadcast(F, 1 / (2f * k + 1)));
      }
      twos.add(fromArray(F, spare, i))
          .fma(broadcast(F, (float) (Math.log(2) / 2)), sum.mul(t))
          .mul(factor)
          .blend(atZero, square.eq(0f))
          .intoArray(real, i);
    }
  }

  /**
   * Writes each squared magnitude as a number of moderate size, and the power of two that it lacks.
   * That power is infinite or NaN if the number is.
   */
  private void splitSquares() {
    for (int i = 0; i < WIDTH; i += LANES) {
      FloatVector x = fromArray(F, real, i);
      FloatVector y = fromArray(F, imaginary, i);
      fetch(nextIn, i);
      FloatVector size = x.abs().add(y.abs());
      IntVector exponent = size.reinterpretAsInts().and(EXPONENT_BITS).min(2 * ONE - (1 << 23));
      FloatVector scale = exponent.neg().add(2 * ONE).reinterpretAsFloats();
      FloatVector u = x.mul(scale);
      FloatVector v = y.mul(scale);
      u.fma(u, v.mul(v)).intoArray(real, i);
      FloatVector twos = (FloatVector) exponent.sub(ONE).lanewise(ASHR, 22).convert(I2F, 0);
      size.blend(twos, size.lt(Float.POSITIVE_INFINITY)).intoArray(spare, i);
    }
  }

  private static RowOperation.Kernel kernel(RowOperation operation) {
    return new VectorRowKernels().of(operation);
  }
}
