package io.github.bartj.internal.backend;

import static io.github.bartj.array.ArrayMath.nrmse;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.github.bartj.array.ArrayMath;
import io.github.bartj.array.Axis;
import io.github.bartj.array.Complex;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Shape;
import io.github.bartj.internal.SimdLevel;
import io.github.bartj.internal.kernel.Primitives;
import io.github.bartj.internal.kernel.Primitives.Function;
import io.github.bartj.internal.kernel.WaveletFilter;
import io.github.bartj.internal.kernel.WaveletShrinkage;
import io.github.bartj.internal.memory.View;
import io.github.bartj.internal.provider.Kernels;
import io.github.bartj.testing.BartExecutable;
import io.github.bartj.testing.Levels;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.function.BiConsumer;
import org.junit.jupiter.api.Test;

/** The vector provider, itself tested against double precision, is the reference here. */
class BartPrimitivesTest {
  private static final Shape SHAPE = Shape.of(37, 6, 1, 3);
  private static final Primitives BART = BartPrimitives.INSTANCE;

  private final ComplexArray xs =
      ComplexArray.random(Shape.of(6, 37, 1, 3), 1)
          .set(new Complex(0, 0), 2, 2)
          .transpose(Axis.READ, Axis.PHASE1)
          .flip(Axis.COIL);
  private final ComplexArray ys = ComplexArray.random(Shape.of(37, 1, 1, 3), 2);

  @Test
  void everyPrimitiveAgreesWithTheVectorProviderAtEveryLevel() {
    View x = View.of(xs);
    View y = View.of(ys);
    List<BiConsumer<Primitives, View>> calls = new ArrayList<>();
    calls.add((p, out) -> p.copy(out, y));
    calls.add((p, out) -> p.fill(out, 2, -3));
    calls.add((p, out) -> p.scale(out, x, 2, -3));
    calls.add((p, out) -> p.scale(out, y, 2, 0));
    calls.add((p, out) -> p.combine(out, 2, x, -3, y));
    calls.add((p, out) -> p.combine(out, 2, out, -3, y));
    calls.add((p, out) -> p.combine(out, 2, y, -3, out));
    calls.add((p, out) -> p.combine(out, 2, out, -3, out));
    calls.add((p, out) -> p.softThreshold(out, x, 0.5f));
    calls.add((p, out) -> p.softThreshold(out, y, 0.5f));
    for (boolean conjugate : new boolean[] {false, true}) {
      calls.add((p, out) -> p.multiply(out, x, y, conjugate));
      calls.add((p, out) -> p.multiply(out, y, out, conjugate));
      calls.add((p, out) -> p.multiplyAdd(out, x, y, conjugate));
      calls.add((p, out) -> p.multiplyAdd(firstCoil(out), x, y, conjugate));
    }
    calls.add(
        (p, out) -> {
          p.apply(out, x, Function.POSITIVE_PARTS);
          p.apply(out, out, Function.REAL_ROOT);
        });
    for (Function function : EnumSet.complementOf(EnumSet.of(Function.REAL_ROOT))) {
      calls.add((p, out) -> p.apply(out, x, function));
      calls.add((p, out) -> p.apply(out, out, function));
    }
    for (SimdLevel level : Levels.all()) {
      Levels.at(level, () -> compare(calls, x, y));
    }
  }

  private static void compare(List<BiConsumer<Primitives, View>> calls, View x, View y) {
    Primitives vector = Kernels.primitives(x);
    assertThat(vector).isNotSameAs(BART);
    assertThat(BART.realDot(x, y)).isCloseTo(vector.realDot(x, y), withinPercentage(1e-3));
    for (int call = 0; call < calls.size(); call++) {
      try (ComplexArray expected = ComplexArray.random(SHAPE, 3);
          ComplexArray actual = expected.copy()) {
        calls.get(call).accept(vector, View.of(expected));
        calls.get(call).accept(BART, View.of(actual));
        assertThat(nrmse(expected, actual)).as("call %d", call).isLessThan(1e-6);
      }
    }
  }

  @Test
  void waveletShrinkageIsTheExecutables() {
    try (ComplexArray image = ComplexArray.random(Shape.of(40, 33), 4);
        ComplexArray actual = image.like(image.shape());
        WaveletShrinkage shrinkage =
            BART.waveletShrinkage(image.shape().sizes(), 3, 0, WaveletFilter.DAUBECHIES_2)) {
      shrinkage.apply(View.of(actual), View.of(image), 0.3f, new long[View.AXES]);
      assertThat(nrmse(BartExecutable.output("threshold -W 0.3 {} {out}", image), actual))
          .isLessThan(1e-6);
      assertThat(ArrayMath.norm(actual)).isLessThan(ArrayMath.norm(image));
    }
  }

  private static View firstCoil(View view) {
    return new View(view.buffer(), view.address(), new long[] {37, 6}, view.strides());
  }
}
