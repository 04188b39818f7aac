package io.github.bartj.internal.simd.arrays;

import io.github.bartj.internal.kernel.Primitives;
import io.github.bartj.internal.kernel.WaveletFilter;
import io.github.bartj.internal.kernel.WaveletShrinkage;
import io.github.bartj.internal.memory.View;
import io.github.bartj.internal.simd.Runs;
import io.github.bartj.internal.simd.arrays.ElementLoop.Output;
import io.github.bartj.internal.simd.wavelet.VectorWavelet;

/** The array primitives on vector kernels. */
public final class VectorPrimitives implements Primitives {
  @Override
  public void copy(View out, View x) {
    map(out, x, 0, 0, (o, u, _, _, _, n) -> Runs.copy(o, u, n));
  }

  @Override
  public void fill(View out, float real, float imaginary) {
    Writer kernel = (o, _, _, a, b, n) -> Runs.fill(o, a, b, n);
    ElementLoop.run(Output.WRITTEN, out, 0, out, out, real, imaginary, kernel);
  }

  @Override
  public void scale(View out, View x, float real, float imaginary) {
    map(out, x, real, imaginary, (o, u, _, a, b, n) -> Runs.scale(o, u, a, b, n));
  }

  @Override
  public void combine(View out, float a, View x, float b, View y) {
    Writer kernel = (o, u, v, s, t, n) -> Runs.combine(o, s, u, t, v, n);
    ElementLoop.run(Output.WRITTEN, out, 2, x, y, a, b, kernel);
  }

  @Override
  public void multiply(View out, View x, View y, boolean conjugateY) {
    Writer kernel = (o, u, v, sign, _, n) -> Runs.multiply(o, u, v, sign, n);
    ElementLoop.run(Output.WRITTEN, out, 2, x, y, conjugateY ? -1 : 1, 0, kernel);
  }

  @Override
  public void multiplyAdd(View out, View x, View y, boolean conjugateY) {
    Writer kernel = (o, u, v, sign, _, n) -> Runs.multiplyAdd(o, u, v, sign, n);
    ElementLoop.run(Output.ACCUMULATED, out, 2, x, y, conjugateY ? -1 : 1, 0, kernel);
  }

  @Override
  public double realDot(View x, View y) {
    return ElementLoop.run(
        Output.NONE, x, 2, x, y, 0, 0, (spare, u, v, _, _, n) -> Runs.dot(u, v, spare, n));
  }

  @Override
  public void apply(View out, View x, Function function) {
    Writer kernel =
        switch (function) {
          case CONJUGATE -> (o, u, _, _, _, n) -> Runs.scaleParts(o, u, 1, -1, n);
          case MAGNITUDE -> (o, u, _, _, _, n) -> Runs.magnitude(o, u, n);
          case REAL_PART -> (o, u, _, _, _, n) -> Runs.scaleParts(o, u, 1, 0, n);
          case REAL_ROOT -> (o, u, _, _, _, n) -> Runs.realRoot(o, u, n);
          case RECIPROCAL -> (o, u, _, _, _, n) -> Runs.reciprocal(o, u, n);
          case EXPONENTIAL ->
              (o, u, _, _, _, n) -> PolarRows.run(o, u, n, 0, (r, _) -> r.exponential());
          case POSITIVE_PARTS -> (o, u, _, _, _, n) -> Runs.positiveParts(o, u, n);
          case INDICATOR -> (o, u, _, _, _, n) -> Runs.indicator(o, u, n);
          case IMAGINARY_PART -> (o, u, _, _, _, n) -> Runs.imaginaryPart(o, u, n);
          case PHASE -> (o, u, _, _, _, n) -> PolarRows.run(o, u, n, 0, (r, _) -> r.phase());
          case LOGARITHM ->
              (o, u, _, _, _, n) -> PolarRows.run(o, u, n, 0, (r, _) -> r.logarithm());
        };
    map(out, x, 0, 0, kernel);
  }

  @Override
  public void relate(View out, View x, View y, Relation relation) {
    Writer kernel =
        switch (relation) {
          case MAXIMUM -> (o, u, v, _, _, n) -> Runs.maximum(o, u, v, 1, n);
          case MINIMUM -> (o, u, v, _, _, n) -> Runs.maximum(o, u, v, -1, n);
          case AT_MOST -> (o, u, v, _, _, n) -> Runs.less(o, u, v, 1, n);
          case GREATER -> (o, u, v, _, _, n) -> Runs.less(o, v, u, 0, n);
        };
    ElementLoop.run(Output.WRITTEN, out, 2, x, y, 0, 0, kernel);
  }

  @Override
  public void softThreshold(View out, View x, float threshold) {
    map(out, x, threshold, 0, (o, u, _, t, _, n) -> Runs.softThreshold(o, u, t, n));
  }

  @Override
  public WaveletShrinkage waveletShrinkage(
      long[] sizes, int axes, int jointAxes, WaveletFilter filter) {
    return new VectorWavelet(this, sizes, axes, jointAxes, filter, true);
  }

  static void map(View out, View x, float a, float b, Writer kernel) {
    ElementLoop.run(Output.WRITTEN, out, 1, x, x, a, b, kernel);
  }

  /** A kernel without a sum. */
  interface Writer extends ElementLoop.Kernel {
    void write(long out, long x, long y, float a, float b, int vectors);

    @Override
    default double run(long out, long x, long y, float a, float b, int vectors) {
      write(out, x, y, a, b, vectors);
      return 0;
    }
  }
}
