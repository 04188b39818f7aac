package io.github.bartj.array;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import io.github.bartj.memory.Memory;
import io.github.bartj.testing.Devices;
import io.github.bartj.testing.Levels;
import java.util.List;
import java.util.Map;
import java.util.function.BinaryOperator;
import java.util.function.DoubleBinaryOperator;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Element-wise functions and statistics, against double precision. */
class FunctionsTest {
  /** Leaves an odd number of vectors, and a rest, at every level. */
  private static final Shape SHAPE = Shape.of(37, 5, 3);

  private static ComplexArray wide() {
    ComplexArray sizes = ComplexArray.generate(SHAPE, i -> new Complex(Math.pow(10, i[0] - 18), 0));
    return ArrayMath.multiply(ComplexArray.random(SHAPE, 1), sizes);
  }

  private static void assertEach(
      ComplexArray x,
      ComplexArray result,
      UnaryOperator<Complex> truth,
      double floor,
      double tolerance) {
    ComplexArray found = result.to(Device.cpu());
    for (long i = 0; i < x.shape().elements(); i++) {
      long[] at = x.shape().indices(i);
      Complex expected = truth.apply(x.get(at));
      assertThat(found.get(at).minus(expected).abs())
          .as("at %s", x.get(at))
          .isLessThanOrEqualTo(tolerance * (floor + expected.abs()));
    }
  }

  private static void checkFunctions(Device device) {
    ComplexArray x = wide().flip(Axis.PHASE1);
    ComplexArray there = x.to(device);
    assertEach(x, ArrayMath.phase(there), z -> new Complex(z.phase(), 0), 0, 4e-7);
    assertEach(x, ArrayMath.log(there), Complex::log, 1, 4e-7);
    assertEach(x, ArrayMath.imaginary(there), z -> new Complex(z.imaginary(), 0), 0, 0);
    for (double exponent : new double[] {-1, 0, 0.5, 1, 1.7, 2}) {
      assertEach(x, ArrayMath.power(there, exponent), z -> z.power(exponent), 1e-37, 2e-5);
    }
    ComplexArray magnitudes = ArrayMath.abs(x);
    assertEach(magnitudes, ArrayMath.power(magnitudes.to(device), 0.3), z -> z.power(0.3), 0, 4e-6);
    for (double turns : new double[] {1, 1e3, 1e7}) {
      ComplexArray z =
          ComplexArray.generate(
              SHAPE, i -> new Complex(4.0 * i[0] - 70, turns * (i[1] - 1.3 * i[2])));
      ComplexArray inPlace = z.copy().to(device);
      assertEach(z, ArrayMath.exp(inPlace, inPlace), Complex::exp, 0, 8e-7);
    }
  }

  @Test
  void everyLevelHasTheDigitsOfSinglePrecision() {
    Levels.all().forEach(level -> Levels.at(level, () -> checkFunctions(Device.cpu())));
  }

  @Devices.BesidesHost
  void soHasEveryDevice(Device device) {
    checkFunctions(device);
  }

  @Test
  void aStreamedArrayGetsTheValuesOfASmallOne() {
    ComplexArray x = ComplexArray.random(Shape.of(1027), 1);
    try (ComplexArray large = x.broadcast(Shape.of(1027, 1025)).copy()) {
      ArrayMath.power(large, large, 0.3);
      assertThat(ArrayMath.norm(ArrayMath.subtract(large, large, ArrayMath.power(x, 0.3))))
          .isZero();
    }
  }

  @Devices.OnAll
  void zerosAndTheCutHaveOneValue(Device device) {
    ComplexArray x = ComplexArray.of(Shape.of(4), 0, 0, -0f, -0f, -1, 0, -1, -0f).to(device);
    float pi = (float) Math.PI;
    assertThat(ArrayMath.phase(x).toFloatArray())
        .containsExactly(new float[] {0, 0, 0, 0, pi, 0, pi, 0}, within(1e-6f));
    assertThat(ArrayMath.log(x).toFloatArray())
        .containsExactly(new float[] {0, 0, 0, 0, 0, pi, 0, pi}, within(1e-6f));
    assertThat(ArrayMath.power(x, -0.5).toFloatArray())
        .containsExactly(new float[] {0, 0, 0, 0, 0, -1, 0, -1}, within(1e-6f));
  }

  @Test
  void whatIsNotFiniteStaysSo() {
    ComplexArray x =
        ComplexArray.of(Shape.of(3), Float.NaN, 0, Float.POSITIVE_INFINITY, 0, 1e-42f, 0);
    assertThat(ArrayMath.log(x).get(0).real()).isNaN();
    assertThat(ArrayMath.log(x).get(1).real()).isInfinite();
    assertThat(ArrayMath.log(x).get(2).real()).isCloseTo(Math.log(1e-42f), within(1e-4));
    assertThat(ArrayMath.phase(x).get(0).real()).isNaN();
    assertThat(ArrayMath.power(x, 0.5).get(0).real()).isNaN();
    assertThat(ArrayMath.exp(ComplexArray.ofReal(Shape.of(2), 89, -200)).toFloatArray())
        .containsExactly(Float.POSITIVE_INFINITY, 0, 0, 0);
    assertThat(Statistics.max(x)).isNaN();
    assertThatThrownBy(() -> Statistics.positionOfMax(x)).hasMessageContaining("not finite");
  }

  @Devices.OnAll
  void comparisonsTakeRealPartsAndBroadcast(Device device) {
    ComplexArray x = ComplexArray.generate(SHAPE, i -> new Complex((i[0] * 7 + i[1]) % 5, i[2]));
    ComplexArray y = ComplexArray.generate(Shape.of(1, 5), i -> new Complex(i[1], -9));
    Map<BinaryOperator<ComplexArray>, DoubleBinaryOperator> cases =
        Map.of(
            Comparisons::greater, (a, b) -> a > b ? 1 : 0,
            Comparisons::less, (a, b) -> a < b ? 1 : 0,
            Comparisons::atLeast, (a, b) -> a >= b ? 1 : 0,
            Comparisons::atMost, (a, b) -> a <= b ? 1 : 0,
            Comparisons::maximum, Math::max,
            Comparisons::minimum, Math::min);
    cases.forEach(
        (operation, truth) -> {
          ComplexArray expected =
              ComplexArray.generate(
                  SHAPE, i -> new Complex(truth.applyAsDouble(x.get(i).real(), i[1]), 0));
          Devices.assertAgrees(
              expected, operation.apply(x.to(device), y.to(device)), device, 1e-30);
        });
    ComplexArray second = x.copy().to(device);
    Comparisons.greater(second, y.to(device), second);
    Devices.assertAgrees(Comparisons.less(x, y), second, device, 1e-30);
    assertEach(
        x, Comparisons.maximum(x.to(device), 2), z -> new Complex(Math.max(z.real(), 2), 0), 0, 0);
  }

  @Devices.OnAll
  void outputsMayOverlapTheirInputs(Device device) {
    ComplexArray x = ComplexArray.random(SHAPE, 2);
    ComplexArray y = ComplexArray.random(SHAPE, 3);
    ComplexArray quotient = ComplexArray.generate(SHAPE, i -> x.get(i).dividedBy(y.get(i)));
    ComplexArray a = x.copy().to(device);
    Devices.assertAgrees(quotient, ArrayMath.divide(a, a, y.to(device)), device, 1e-6);
    Devices.assertAgrees(quotient, ArrayMath.divide(a, x.to(device), a.copyFrom(y)), device, 1e-6);
    Devices.assertAgrees(
        ArrayMath.roll(x, Axis.READ, 3),
        ArrayMath.roll(a, a.copyFrom(x), Axis.READ, 3),
        device,
        1e-30);
    Devices.assertAgrees(
        ArrayMath.rss(x, Axis.PHASE1),
        ArrayMath.rss(a.slice(Axis.PHASE1, 1), a.copyFrom(x)),
        device,
        1e-6);
    Devices.assertAgrees(
        ArrayMath.resize(x.range(Axis.READ, 0, 9), SHAPE),
        ArrayMath.resize(a, a.copyFrom(x).range(Axis.READ, 0, 9)),
        device,
        1e-30);
  }

  @Devices.OnAll
  void statisticsAgreeWithLoops(Device device) {
    ComplexArray x = ArrayMath.add(ComplexArray.random(SHAPE, 4), 100);
    x.set(new Complex(200, 0), 11, 3, 2)
        .set(new Complex(200, 1), 30, 3, 2)
        .set(Complex.ZERO, 36, 4, 0);
    ComplexArray there = x.to(device);
    assertThat(Statistics.max(there)).isEqualTo(200);
    assertThat(Statistics.min(there)).isZero();
    assertThat(Statistics.positionOfMax(there)).containsExactly(11, 3, 2);
    assertThat(Statistics.positionOfMin(there)).containsExactly(36, 4, 0);
    ComplexArray means = Statistics.mean(there, Axis.READ).to(Device.cpu());
    ComplexArray deviations = Statistics.deviation(there, Axis.READ).to(Device.cpu());
    ComplexArray indices = Statistics.indexOfMax(there, Axis.READ).to(Device.cpu());
    for (int line = 0; line < 15; line++) {
      int y = line % 5;
      int z = line / 5;
      List<Complex> values = IntStream.range(0, 37).mapToObj(i -> x.get(i, y, z)).toList();
      Complex mean = values.stream().reduce(Complex.ZERO, Complex::plus).times(1.0 / 37);
      double deviation =
          Math.sqrt(values.stream().mapToDouble(v -> Math.pow(v.minus(mean).abs(), 2)).sum() / 36);
      List<Double> reals = values.stream().map(Complex::real).toList();
      assertThat(means.get(0, y, z).minus(mean).abs()).isLessThan(1e-4);
      assertThat(deviations.get(0, y, z).real()).isCloseTo(deviation, within(1e-4));
      assertThat(indices.get(0, y, z).real())
          .isEqualTo(reals.indexOf(reals.stream().max(Double::compare).orElseThrow()));
      ComplexArray mask = ComplexArray.zeros(1, 5, 3).set(Complex.I.times(3), 0, y, z).to(device);
      assertThat(Statistics.meanWithin(there, mask).minus(mean).abs()).isLessThan(1e-4);
      assertThat(Statistics.deviationWithin(there, mask)).isCloseTo(deviation, within(1e-4));
    }
    assertThatThrownBy(() -> Statistics.meanWithin(there, ComplexArray.zeros(1).to(device)))
        .hasMessage("the mask is empty");
    assertThatThrownBy(() -> Statistics.deviation(there, Axis.TIME))
        .hasMessageContaining("at least two");
  }

  @Test
  void complexNumbersHaveTheirTextbookValues() {
    Complex z = new Complex(3, 4);
    assertThat(z.times(new Complex(1, -2))).isEqualTo(new Complex(11, -2));
    assertThat(new Complex(11, -2).dividedBy(z).minus(new Complex(1, -2)).abs()).isLessThan(1e-15);
    assertThat(z.power(0.5).minus(new Complex(2, 1)).abs()).isLessThan(1e-15);
    assertThat(Complex.I.times(Math.PI).exp().plus(Complex.ONE).abs()).isLessThan(1e-15);
  }

  @Test
  void anEstimateRunsThemAndNothingIsLeft() {
    ComplexArray x = ComplexArray.random(SHAPE, 5);
    Runnable job =
        () -> {
          try (ComplexArray y = ArrayMath.power(x, 0.3);
              ComplexArray inverse = Matrices.inverse(y, Axis.READ, Axis.PHASE1)) {
            var _ = Statistics.deviation(inverse) + Statistics.positionOfMax(y)[0];
          }
        };
    long before = Memory.liveBytes();
    assertThat(Memory.estimate(job).peakBytes()).isEqualTo(Memory.trace(job).peakBytes());
    assertThat(Memory.liveBytes()).isLessThanOrEqualTo(before);
  }
}
