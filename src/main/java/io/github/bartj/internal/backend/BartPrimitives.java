package io.github.bartj.internal.backend;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import io.github.bartj.internal.bindings.bartj_h;
import io.github.bartj.internal.bindings.bartj_operands;
import io.github.bartj.internal.kernel.Primitives;
import io.github.bartj.internal.kernel.WaveletFilter;
import io.github.bartj.internal.kernel.WaveletShrinkage;
import io.github.bartj.internal.memory.Ledger;
import io.github.bartj.internal.memory.View;
import java.lang.foreign.MemorySegment;

/** The primitives as BART's {@code md_*} functions compute them. */
public final class BartPrimitives implements Primitives {
  public static final Primitives INSTANCE = new BartPrimitives(new Calls() {});

  private final Calls calls;

  /** The two entry points into a core: the host's, unless a device's driver gives its own. */
  public interface Calls {
    default int primitive(int primitive, MemorySegment operands, MemorySegment error) {
      return Ledger.skipsWork() ? 0 : bartj_h.bartj_primitive(primitive, operands, error);
    }

    default int waveletThreshold(
        MemorySegment sizes,
        MemorySegment shifts,
        int axes,
        int jointAxes,
        int filter,
        int coarsest,
        float threshold,
        long out,
        long in,
        MemorySegment error) {
      return Ledger.skipsWork()
          ? 0
          : bartj_h.bartj_wavelet_threshold(
              sizes, shifts, axes, jointAxes, filter, coarsest, threshold, out, in, error);
    }
  }

  public BartPrimitives(Calls calls) {
    this.calls = calls;
  }

  @Override
  public void copy(View out, View x) {
    if (!out.coincides(x)) {
      run(bartj_h.BARTJ_COPY(), out, x, x, 0, 0);
    }
  }

  @Override
  public void fill(View out, float real, float imaginary) {
    run(bartj_h.BARTJ_FILL(), out, out, out, real, imaginary);
  }

  @Override
  public void scale(View out, View x, float real, float imaginary) {
    run(bartj_h.BARTJ_SCALE(), out, x, x, real, imaginary);
  }

  @Override
  public void combine(View out, float a, View x, float b, View y) {
    run(bartj_h.BARTJ_COMBINE(), out, x, y, a, b);
  }

  @Override
  public void multiply(View out, View x, View y, boolean conjugateY) {
    run(
        conjugateY ? bartj_h.BARTJ_MULTIPLY_CONJUGATE() : bartj_h.BARTJ_MULTIPLY(),
        out,
        x,
        y,
        0,
        0);
  }

  @Override
  public void multiplyAdd(View out, View x, View y, boolean conjugateY) {
    int primitive =
        conjugateY ? bartj_h.BARTJ_MULTIPLY_CONJUGATE_ADD() : bartj_h.BARTJ_MULTIPLY_ADD();
    run(primitive, out, x, y, 0, 0);
  }

  @Override
  public double realDot(View x, View y) {
    return run(bartj_h.BARTJ_REAL_DOT(), x, x, y, 0, 0);
  }

  @Override
  public void apply(View out, View x, Function function) {
    boolean turned = function == Function.IMAGINARY_PART;
    if (turned) {
      scale(out, x, 0, -1);
    }
    int primitive =
        switch (function) {
          case CONJUGATE -> bartj_h.BARTJ_CONJUGATE();
          case MAGNITUDE -> bartj_h.BARTJ_MAGNITUDE();
          case REAL_PART, IMAGINARY_PART -> bartj_h.BARTJ_REAL_PART();
          case REAL_ROOT -> bartj_h.BARTJ_REAL_ROOT();
          case RECIPROCAL -> bartj_h.BARTJ_RECIPROCAL();
          case EXPONENTIAL -> bartj_h.BARTJ_EXPONENTIAL();
          case POSITIVE_PARTS -> bartj_h.BARTJ_POSITIVE_PARTS();
          case INDICATOR -> bartj_h.BARTJ_INDICATOR();
          case PHASE -> bartj_h.BARTJ_PHASE();
          case LOGARITHM -> bartj_h.BARTJ_LOGARITHM();
        };
    View in = turned ? out : x;
    run(primitive, out, in, in, 0, 0);
  }

  @Override
  public void relate(View out, View x, View y, Relation relation) {
    int primitive =
        switch (relation) {
          case MAXIMUM -> bartj_h.BARTJ_MAXIMUM();
          case MINIMUM -> bartj_h.BARTJ_MINIMUM();
          case AT_MOST -> bartj_h.BARTJ_AT_MOST();
          case GREATER -> bartj_h.BARTJ_GREATER();
        };
    run(primitive, out, x, y, 0, 0);
  }

  @Override
  public void softThreshold(View out, View x, float threshold) {
    run(bartj_h.BARTJ_SOFT_THRESHOLD(), out, x, x, threshold, 0);
  }

  @Override
  public WaveletShrinkage waveletShrinkage(
      long[] sizes, int axes, int jointAxes, WaveletFilter filter) {
    return new Shrinkage(calls, sizes.clone(), axes, jointAxes, filter);
  }

  private double run(int primitive, View out, View x, View y, float a, float b) {
    Scratch scratch = Scratch.get();
    MemorySegment operands = scratch.operands;
    for (int axis = 0; axis < View.AXES; axis++) {
      long size = Math.max(out.size(axis), Math.max(x.size(axis), y.size(axis)));
      set(operands, bartj_operands.sizes$offset(), axis, size);
      set(operands, bartj_operands.out_strides$offset(), axis, out.stride(axis));
      set(operands, bartj_operands.x_strides$offset(), axis, x.stride(axis));
      set(operands, bartj_operands.y_strides$offset(), axis, y.stride(axis));
    }
    bartj_operands.out(operands, out.address());
    bartj_operands.x(operands, x.address());
    bartj_operands.y(operands, y.address());
    bartj_operands.a(operands, a);
    bartj_operands.b(operands, b);
    scratch.check(calls.primitive(primitive, operands, scratch.error));
    return bartj_operands.result(operands);
  }

  private static void set(MemorySegment operands, long array, int axis, long value) {
    operands.set(JAVA_LONG, array + (long) axis * Long.BYTES, value);
  }

  private record Shrinkage(Calls calls, long[] sizes, int axes, int jointAxes, WaveletFilter filter)
      implements WaveletShrinkage {
    @Override
    public void apply(View out, View in, float threshold, long[] shifts) {
      Scratch scratch = Scratch.get();
      MemorySegment nativeSizes = bartj_operands.sizes(scratch.operands);
      MemorySegment nativeShifts = bartj_operands.out_strides(scratch.operands);
      for (int axis = 0; axis < View.AXES; axis++) {
        set(nativeSizes, 0, axis, axis < sizes.length ? sizes[axis] : 1);
        set(nativeShifts, 0, axis, axis < shifts.length ? shifts[axis] : 0);
      }
      scratch.check(
          calls.waveletThreshold(
              nativeSizes,
              nativeShifts,
              axes,
              jointAxes,
              filter.ordinal(),
              COARSEST,
              threshold,
              out.address(),
              in.address(),
              scratch.error));
    }

    @Override
    public void close() {}
  }
}
