package io.github.bartj.array;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import io.github.bartj.internal.Settings;
import io.github.bartj.internal.SimdLevel;
import io.github.bartj.memory.Memory;
import io.github.bartj.testing.Levels;
import java.util.List;
import java.util.Random;
import java.util.function.BinaryOperator;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class ArrayMathTest {
  @ParameterizedTest
  @MethodSource("io.github.bartj.testing.Levels#all")
  void productsOfStridedBroadcastViewsMatchDirectSums(SimdLevel level) {
    Random random = new Random(1);
    Levels.at(
        level,
        () -> {
          for (int trial = 0; trial < 60; trial++) {
            Shape all = Shape.of(1 + random.nextInt(70), 1 + random.nextInt(6), 3, 1, 2);
            ComplexArray x = strided(random, all);
            ComplexArray y = strided(random, thinned(random, all));
            ComplexArray out = strided(random, thinned(random, all));
            ComplexArray expected = ComplexArray.zeros(out.shape());
            for (long i = 0; i < all.elements(); i++) {
              long[] at = all.indices(i);
              Complex u = x.get(at);
              Complex v = y.broadcast(all).get(at);
              Complex sum = expected.broadcast(all).get(at);
              Complex next =
                  new Complex(
                      sum.real() + u.real() * v.real() + u.imaginary() * v.imaginary(),
                      sum.imaginary() + u.imaginary() * v.real() - u.real() * v.imaginary());
              expected.broadcast(all).set(next, at);
            }
            assertClose(ArrayMath.multiplyConjugate(out, x, y), expected, 1e-4);
          }
        });
  }

  @ParameterizedTest
  @MethodSource("io.github.bartj.testing.Levels#all")
  void elementFunctionsMatchDoublePrecision(SimdLevel level) {
    Levels.at(
        level,
        () -> {
          check(ArrayMath::abs, z -> new Complex(z.abs(), 0));
          check(ArrayMath::conjugate, z -> new Complex(z.real(), -z.imaginary()));
          check(ArrayMath::real, z -> new Complex(z.real(), 0));
          check(ArrayMath::exp, z -> Complex.polar(Math.exp(z.real()), z.imaginary()));
          check(ArrayMath::nonZero, z -> new Complex(z.abs() > 0 ? 1 : 0, 0));
          check(
              ArrayMath::reciprocal, z -> Complex.polar(z.abs() > 0 ? 1 / z.abs() : 0, -z.phase()));
          check(
              ArrayMath::positive,
              z -> new Complex(Math.max(0, z.real()), Math.max(0, z.imaginary())));
          check(
              (out, x) -> ArrayMath.softThreshold(out, x, 0.7),
              z -> Complex.polar(Math.max(0, z.abs() - 0.7), z.phase()));
          check(
              (out, x) -> ArrayMath.scale(out, x, Complex.polar(2, 1)),
              z -> Complex.polar(2 * z.abs(), z.phase() + 1));
          check(
              (out, x) -> ArrayMath.combine(out, 2, x, -5, x),
              z -> new Complex(-3 * z.real(), -3 * z.imaginary()));
        });
  }

  @Test
  void sumsHaveTheSameBitsOnAnyNumberOfThreads() {
    ComplexArray x = ComplexArray.random(Shape.of(301, 333), 3);
    double direct = 0;
    for (float part : x.toFloatArray()) {
      direct += (double) part * part;
    }
    double sum = ArrayMath.realDot(x, x);
    assertThat(sum).isCloseTo(direct, within(direct * 1e-6));
    for (int threads : new int[] {1, 5}) {
      Levels.with(
          Settings.THREADS, threads, () -> assertThat(ArrayMath.realDot(x, x)).isEqualTo(sum));
    }
  }

  @Test
  void anOutputMayOverlapItsInput() {
    ComplexArray x = ComplexArray.random(Shape.of(50, 50), 4);
    float[] expected = x.transpose(Axis.READ, Axis.PHASE1).toFloatArray();
    assertThat(x.copyFrom(x.transpose(Axis.READ, Axis.PHASE1)).toFloatArray()).isEqualTo(expected);
  }

  @Test
  void mistakesNameTheAxisOrTheIndex() {
    ComplexArray x = ComplexArray.zeros(40, 32, 1, 3);
    assertThatThrownBy(() -> ArrayMath.add(x, ComplexArray.zeros(40, 16)))
        .hasMessageContainingAll("PHASE1", "16", "32");
    x.set(new Complex(0, Double.NaN), 17, 31, 0, 1).set(new Complex(1 / 0., 0), 2, 0, 0, 2);
    assertThatThrownBy(() -> ArrayMath.requireFinite(x, "k-space"))
        .hasMessageContainingAll("k-space", "[17, 31, 0, 1]");
  }

  private static void check(BinaryOperator<ComplexArray> function, UnaryOperator<Complex> exact) {
    ComplexArray x = ComplexArray.random(Shape.of(37, 3), 2).set(new Complex(0, 0), 5, 1);
    ComplexArray expected = ComplexArray.generate(x.shape(), at -> exact.apply(x.get(at)));
    assertClose(function.apply(x.like(x.shape()), x), expected, 1e-5);
  }

  private static void assertClose(ComplexArray actual, ComplexArray expected, double tolerance) {
    assertThat(actual.toFloatArray())
        .containsExactly(expected.toFloatArray(), within((float) tolerance));
  }

  private static Shape thinned(Random random, Shape shape) {
    return shape.without(Axis.fromMask(random.nextInt(32)));
  }

  private static ComplexArray strided(Random random, Shape shape) {
    long seed = random.nextLong();
    long rows = shape.size(Axis.READ);
    return switch (random.nextInt(4)) {
      case 0 -> ComplexArray.random(shape, seed).flip(Axis.READ);
      case 1 ->
          ComplexArray.random(shape.with(Axis.READ, 2 * rows), seed)
              .range(Axis.READ, 1, 2 * rows, 2);
      case 2 ->
          ComplexArray.random(shape.with(Axis.READ, 1).with(Axis.TIME, rows), seed)
              .transpose(Axis.READ, Axis.TIME);
      default -> ComplexArray.random(shape, seed);
    };
  }

  @Test
  void aRefusedCallAllocatesAndChangesNothing() {
    ComplexArray x = ComplexArray.ones(Shape.of(4, 3));
    ComplexArray closed = x.copy();
    closed.close();
    List<Runnable> calls =
        List.of(
            () -> ArrayMath.add(x, closed),
            closed::copy,
            () -> ArrayMath.rss(closed, Axis.READ),
            () -> ArrayMath.softThreshold(x, x, -1));
    for (Runnable call : calls) {
      assertThat(
              Memory.trace(() -> assertThatThrownBy(call::run).isInstanceOf(RuntimeException.class))
                  .allocations())
          .isEmpty();
    }
    ComplexArray sum = ComplexArray.ones(Shape.of());
    assertThatThrownBy(() -> ArrayMath.multiply(sum, x, closed)).hasMessageContaining("closed");
    assertThat(sum.get().real()).isEqualTo(1);
  }
}
