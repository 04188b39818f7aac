package io.github.bartj.mri;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.bartj.array.ArrayMath;
import io.github.bartj.array.Axis;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Device;
import io.github.bartj.array.Shape;
import io.github.bartj.linop.CartesianSense;
import io.github.bartj.linop.LinearOperator;
import io.github.bartj.mri.sampling.DataScale;
import io.github.bartj.mri.sampling.Sampling;
import io.github.bartj.prior.Prior;
import io.github.bartj.prior.Priors;
import io.github.bartj.solve.LeastSquares;
import io.github.bartj.testing.Devices;
import io.github.bartj.testing.Scan;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.DoubleFunction;
import org.junit.jupiter.api.Test;

/** Results follow the data's units, even where single-precision squares vanish or overflow. */
class UnitsTest {
  private final Scan scan = Scan.of(Shape.of(24, 20));

  @Devices.OnAll
  void arithmetic(Device device) {
    ComplexArray data = scan.kspace().to(device);
    assertScales(data, (x, _) -> ArrayMath.rss(x, Axis.COIL));
    assertScales(data, (x, unit) -> ArrayMath.softThreshold(x.like(x.shape()), x, unit));
    assertScales(
        data,
        (x, _) -> x.like(Shape.of()).fill(ArrayMath.norm(x.transpose(Axis.READ, Axis.COIL)), 0));
  }

  @Devices.OnAll
  void solversAndPriors(Device device) {
    List<DoubleFunction<Prior>> priors =
        List.of(
            _ -> Priors.l2(0.1),
            Priors::wavelet,
            Priors::totalVariation,
            Priors::locallyLowRank,
            lambda -> Priors.l1(lambda).jointly(Axis.READ));
    ComplexArray data = scan.kspace().to(device);
    try (LinearOperator sense = CartesianSense.of(scan.maps().to(device), Sampling.pattern(data))) {
      for (DoubleFunction<Prior> prior : priors) {
        assertScales(
            data,
            (y, unit) ->
                LeastSquares.of(sense, y, prior.apply(0.05 * unit))
                    .iterations(3)
                    .solve()
                    .estimate());
      }
    }
  }

  @Test
  void reconstructions() {
    assertScales(
        scan.kspace(),
        (y, _) -> Pics.of(y, scan.maps()).prior(Priors.wavelet(0.01)).iterations(3).run());
    assertScales(scan.kspace(), (y, _) -> Nlinv.of(y).iterations(3).run().image());
    ComplexArray noise = ComplexArray.random(scan.kspace().shape(), 1);
    assertScales(noise, (y, _) -> CoilCompression.of(y).keep(2).apply(y));
    assertScales(noise, (y, _) -> Whitening.of(y).keepingUnits().apply(y));
  }

  @Test
  void picsWithoutTheCentreOfKspace() {
    ComplexArray data = scan.kspace().copy();
    data.slice(Axis.PHASE1, 9).fill(0, 0);
    assertThat(DataScale.ofKspace(data)).isZero();
    assertScales(
        data, (y, _) -> Pics.of(y, scan.maps()).prior(Priors.wavelet(0.01)).iterations(3).run());
  }

  private static void assertScales(
      ComplexArray data, BiFunction<ComplexArray, Double, ComplexArray> method) {
    ComplexArray expected = method.apply(data, 1.0);
    for (double unit : new double[] {1e-25, 1e22}) {
      ComplexArray found =
          ArrayMath.scale(method.apply(ArrayMath.scale(data, unit), unit), 1 / unit);
      assertThat(ArrayMath.nrmse(expected, found)).as("in units of %s", unit).isLessThan(1e-4);
    }
  }
}
