package io.github.bartj.prior;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.bartj.array.ArrayMath;
import io.github.bartj.array.Axis;
import io.github.bartj.array.Complex;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Device;
import io.github.bartj.array.Matrices;
import io.github.bartj.array.Shape;
import io.github.bartj.linop.LinearOperator;
import io.github.bartj.linop.Operators;
import io.github.bartj.solve.LeastSquares;
import io.github.bartj.testing.Devices;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class DecompositionsTest {
  private static final Axis PARTS = Axis.COEFFICIENT;
  private static final Shape IMAGE = Shape.of(12, 10);

  @Devices.OnAll
  void theNuclearNormLowersKnownSingularValues(Device device) {
    // Fourier modes are orthogonal, so these are the singular vectors.
    Shape shape = IMAGE.with(Axis.ECHO, 4).with(Axis.TIME, 2);
    for (double threshold : new double[] {0.2, 2, 1e-4}) {
      try (Proximal map =
          Priors.nuclearNorm(threshold / 2, Axis.ECHO).plan(modes(shape, 0).to(device))) {
        ComplexArray x = modes(shape, 0).to(device);
        map.apply(x, x, 2);
        Devices.assertAgrees(modes(shape, threshold), x, device, 3e-6);
      }
    }
    ComplexArray wide = modes(shape, 0).to(device);
    try (Proximal map = Priors.nuclearNorm(0.2, Axis.READ, Axis.PHASE1, Axis.TIME).plan(wide)) {
      map.apply(wide, wide, 1);
      Devices.assertAgrees(modes(shape, 0.2), wide, device, 3e-6);
    }
    assertThatThrownBy(() -> Priors.nuclearNorm(1, Axis.TIME).plan(ComplexArray.zeros(IMAGE)))
        .hasMessageContaining("several columns");
  }

  @Test
  void valuesNearASmallThresholdKeepTheirDigits() {
    Shape shape = Shape.of(4000, 12);
    Matrices.Svd svd = Matrices.svd(ComplexArray.random(shape, 1), Axis.READ, Axis.PHASE1);
    for (double threshold : new double[] {1e-5, 1.9e-3, 2.1e-3, 1e-2}) {
      ComplexArray values =
          ComplexArray.generate(
              Shape.of(1, 12),
              i -> new Complex(i[1] == 0 ? 1 : threshold * (0.8 + 0.05 * i[1]), 0));
      ComplexArray lowered = ArrayMath.softThreshold(values, threshold);
      ComplexArray x =
          Matrices.product(ArrayMath.multiply(svd.u(), values), svd.vh(), Axis.READ, Axis.PHASE1);
      try (Proximal map = Priors.nuclearNorm(threshold, Axis.PHASE1).plan(x)) {
        map.apply(x, x, 1);
      }
      assertThat(
              ArrayMath.nrmse(
                  Matrices.product(
                      ArrayMath.multiply(svd.u(), lowered), svd.vh(), Axis.READ, Axis.PHASE1),
                  x))
          .isLessThan(5e-5);
    }
  }

  private static ComplexArray modes(Shape shape, double threshold) {
    double[] values = {5, 1, 0.1};
    return ComplexArray.generate(
        shape,
        i ->
            IntStream.range(0, 3)
                .mapToObj(
                    k ->
                        Complex.polar(
                            Math.max(0, values[k] - threshold)
                                / Math.sqrt((double) shape.elements()),
                            2 * Math.PI * k * (i[0] / 12.0 + i[5] / 4.0 + i[10] / 2.0) + i[1]))
                .reduce(Complex.ZERO, Complex::plus));
  }

  private static ComplexArray denoise(ComplexArray noisy, Prior prior) {
    try (LinearOperator identity = Operators.identity(noisy.shape())) {
      return LeastSquares.of(identity, noisy, prior).iterations(300).solve().estimate();
    }
  }

  private static void assertSeparates(Device device, Axis axis, Prior... terms) {
    ComplexArray noisy = ComplexArray.random(IMAGE.with(Axis.TIME, 2).with(axis, terms.length), 1);
    ComplexArray expected = noisy.copy();
    for (int i = 0; i < terms.length; i++) {
      expected.slice(axis, i).copyFrom(denoise(noisy.slice(axis, i).copy(), terms[i]));
    }
    assertThat(ArrayMath.nrmse(noisy, expected)).isGreaterThan(0.1);
    Devices.assertAgrees(
        expected, denoise(noisy.to(device), Priors.stack(axis, terms)), device, 1e-3);
  }

  @Devices.OnAll
  void eachSliceGetsItsOwnProximalMap(Device device) {
    Prior halving =
        _ ->
            (in, out, step) -> {
              assertThat(out.isContiguous()).isTrue();
              ArrayMath.scale(out, in, 1 / (1 + step));
            };
    assertSeparates(device, PARTS, Priors.nuclearNorm(4, Axis.TIME), Priors.l1(0.5), halving);
    assertSeparates(device, Axis.BATCH, Priors.l2(0), Priors.l1(0.5));
  }

  @Test
  void termsMayHaveTransformsAndFurtherUnknowns() {
    Prior generalised = Priors.generalisedVariation(0.2, Axis.READ, Axis.PHASE1);
    assertSeparates(Device.cpu(), PARTS, Priors.l1(0.5), Priors.totalVariation(0.2));
    assertSeparates(Device.cpu(), PARTS, generalised, Priors.l1(0.5), generalised);
  }

  @Test
  void theCountsMustAgree() {
    assertThatThrownBy(
            () ->
                denoise(ComplexArray.ones(IMAGE), Priors.stack(PARTS, Priors.l1(1), Priors.l1(2))))
        .hasMessageContaining("2 priors");
  }
}
