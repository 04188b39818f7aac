package io.github.bartj.quant;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import io.github.bartj.array.ArrayMath;
import io.github.bartj.array.Axis;
import io.github.bartj.array.Complex;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Shape;
import io.github.bartj.grad.Variable;
import io.github.bartj.testing.BartExecutable;
import java.util.Arrays;
import java.util.List;
import java.util.function.BiFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Holds each model and its Jacobian to a formula or a simulation in double precision. */
class SignalModelTest {
  private static final double[] TIMES = {0, 0.0012, 0.0031, 0.004, 0.009, 0.02};
  private static final int SPINS = 64;

  /** The signal of one echo for real parameters. */
  private interface Truth extends BiFunction<double[], Integer, Complex> {}

  @Test
  void relaxation() {
    check(SpinEchoDecay.of(TIMES), (p, n) -> real(p[0] * Math.exp(-TIMES[n] * p[1])), 2, 40);
    check(
        InversionRecovery.of(TIMES),
        (p, n) -> real(p[0] * (1 - Math.exp(p[2] - TIMES[n] * p[1]))),
        2,
        90,
        0.6);
    check(
        LookLocker.of(TIMES),
        (p, n) -> real(p[0] - (p[0] + p[1]) * Math.exp(-TIMES[n] * p[2])),
        1,
        3,
        90);
  }

  @Test
  void gradientEchoes() {
    FatSpectrum fat = FatSpectrum.of(new double[] {-430}, new double[] {5});
    check(MultiGradientEcho.of(TIMES), (p, n) -> echo(n, p[0], p[1], 0, 0, p[2]), 2, 30, 70);
    check(MultiGradientEcho.withoutDecay(TIMES), (p, n) -> echo(n, p[0], 0, 0, 0, p[1]), 2, -70);
    check(
        MultiGradientEcho.waterFat(fat, TIMES),
        (p, n) -> echo(n, p[0], p[2], p[1], p[2], p[3]),
        2,
        1,
        30,
        70);
    check(
        MultiGradientEcho.waterFatWithoutDecay(fat, TIMES),
        (p, n) -> echo(n, p[0], 0, p[1], 0, p[2]),
        2,
        1,
        70);
    check(
        MultiGradientEcho.waterFatWithTwoDecays(fat, TIMES),
        (p, n) -> echo(n, p[0], p[1], p[2], p[3], p[4]),
        2,
        30,
        1,
        60,
        70);
  }

  @Test
  void theLiverIsBartsFat() {
    double[] times = IntStream.range(0, 8).mapToDouble(n -> 0.0016 * n).toArray();
    ComplexArray maps = ComplexArray.ofReal(Shape.of().with(Axis.COEFFICIENT, 4), 0.8, 0.2, 50, 20);
    ComplexArray expected =
        BartExecutable.output("signal -G --fat -n8 -1 3:3:1 -2 0.02:0.02:1 {out}");
    assertThat(
            ArrayMath.nrmse(
                expected, MultiGradientEcho.waterFat(FatSpectrum.liver(3), times).signals(maps)))
        .isLessThan(1e-6);
  }

  @Test
  void diffusion() {
    double[] b = {0, 1000, 700, 2000};
    double[][] g = {{0, 0, 0}, {3, 0, 4}, {0, -4, 3}, {3, -4, 0}};
    check(Diffusion.of(b), (p, n) -> real(p[0] * Math.exp(-b[n] * p[1])), 2, 1e-3);
    Truth tensor =
        (p, n) -> {
          double[][] d = {{p[1], p[4], p[5]}, {p[4], p[2], p[6]}, {p[5], p[6], p[3]}};
          double along = 0;
          for (int i = 0; i < 9; i++) {
            along += g[n][i / 3] * d[i / 3][i % 3] * g[n][i % 3] / 25;
          }
          return real(p[0] * Math.exp(-b[n] * along));
        };
    check(Diffusion.tensor(b, g), tensor, 2, 1e-3, 5e-4, 7e-4, 1e-4, -2e-4, 3e-4);
  }

  @Test
  void anEchoTrainIsTheMeanOfItsSpins() {
    double[] angles = {165, 150, 140, 140, 120, 150, 150, 100, 150, 150, 150};
    Truth train =
        (p, n) ->
            meanOfSpins(
                (m, dephasing) -> {
                  rotate(m, 2, 0, p[2] * Math.PI / 2);
                  for (int pulse = 0; pulse <= n; pulse++) {
                    evolve(m, 0.005, 1 / 0.8, p[1], dephasing);
                    rotate(m, 1, 2, Math.toRadians(p[2] * angles[pulse]));
                    evolve(m, 0.005, 1 / 0.8, p[1], dephasing);
                  }
                  return p[0] * m[0];
                });
    check(EchoTrain.of(angles, 0.01, 0.8), train, 2, 12, 0.8);
  }

  @Test
  void aFingerprintIsTheMeanOfItsSpins() {
    double[] angles =
        IntStream.range(0, 40).mapToDouble(n -> 10 + 55 * Math.sin(n / 13.0)).toArray();
    double[] gaps = IntStream.range(0, 40).mapToDouble(n -> 0.01 + 0.001 * (n % 5)).toArray();
    Truth fingerprint =
        (p, n) ->
            meanOfSpins(
                (m, dephasing) -> {
                  m[2] = -1;
                  evolve(m, 0.02, p[1], p[2], 0);
                  for (int pulse = 0; pulse <= n; pulse++) {
                    rotate(m, 2, 0, Math.toRadians(p[3] * angles[pulse]));
                    evolve(
                        m, pulse < n ? gaps[pulse] : 0.003, p[1], p[2], pulse < n ? dephasing : 0);
                  }
                  return p[0] * m[0];
                });
    check(Fingerprinting.afterInversion(0.02, angles, gaps, 0.003), fingerprint, 2, 1.2, 5, 0.9);
  }

  @Test
  void aTapeSuppliesTheDerivativesAlsoWhereEchoesMix() {
    ComplexArray times = ComplexArray.ofReal(Shape.of().with(Axis.ECHO, TIMES.length), TIMES);
    List<Parameter> parameters =
        List.of(Parameter.amplitude("A"), Parameter.real("f", "Hz", -99, 99));
    TapeModel.Signal wave =
        (tape, p) ->
            p.get(0).times(p.get(1).times(tape.constant(times)).times(new Complex(-1, 6)).exp());
    Truth truth = (p, n) -> Complex.polar(p[0] * Math.exp(-p[1] * TIMES[n]), 6 * p[1] * TIMES[n]);
    check(TapeModel.of(parameters, TIMES.length, wave), truth, 2, 30);
    TapeModel.Signal lessSecond =
        (tape, p) -> {
          Variable signals = wave.of(tape, p);
          return signals.minus(signals.slice(Axis.ECHO, 1));
        };
    check(
        TapeModel.of(parameters, TIMES.length, lessSecond),
        (p, n) -> difference(truth.apply(p, n), truth.apply(p, 1), 1),
        2,
        30);
    assertThatIllegalArgumentException()
        .isThrownBy(
            () -> TapeModel.of(parameters, TIMES.length, (tape, p) -> wave.of(tape, p).plus(1)))
        .withMessageContaining("not proportional");
    assertThatIllegalArgumentException()
        .isThrownBy(
            () ->
                TapeModel.of(
                    parameters, TIMES.length, (tape, p) -> wave.of(tape, p).sum(Axis.ECHO)))
        .withMessageContaining("ECHO");
  }

  @Test
  void badProtocolsAndShapesAreNamed() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> LookLocker.of(0.1, Double.NaN))
        .withMessage("inversion time 1 is NaN");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> SpinEchoDecay.of(-1))
        .withMessageContaining("negative");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> LookLocker.of(TIMES).signals(ComplexArray.zeros(4, 4)))
        .withMessageContaining("COEFFICIENT (axis 6) has size 1, not 3");
  }

  /** Voxels lie on both sides of the echoes' axis, and each has parameters of its own. */
  private static void check(SignalModel model, Truth truth, double... centre) {
    Shape grid = Shape.of(3).with(Axis.SLICE, 2);
    Shape shape = grid.with(Axis.ECHO, model.echoes());
    ComplexArray maps =
        ComplexArray.generate(
            grid.with(Axis.COEFFICIENT, centre.length), i -> real(at(i, centre)[(int) i[6]]));
    ComplexArray signals = ComplexArray.allocate(shape).flip(Axis.READ);
    ComplexArray jacobian = ComplexArray.allocate(shape.with(Axis.COEFFICIENT, centre.length));
    model.evaluate(maps, signals, jacobian);
    ComplexArray expected =
        ComplexArray.generate(shape, i -> truth.apply(at(i, centre), (int) i[5]));
    assertThat(ArrayMath.nrmse(expected, signals)).isLessThan(2e-6);
    assertThat(ArrayMath.nrmse(expected, model.signals(maps))).isLessThan(2e-6);
    for (int p = 0; p < centre.length; p++) {
      int by = p;
      double step = 1e-6 * Math.abs(centre[p]);
      ComplexArray slope =
          ComplexArray.generate(
              shape,
              i -> {
                double[] above = at(i, centre);
                double[] below = at(i, centre);
                above[by] += step;
                below[by] -= step;
                return difference(
                    truth.apply(above, (int) i[5]), truth.apply(below, (int) i[5]), 2 * step);
              });
      assertThat(ArrayMath.nrmse(slope, jacobian.slice(Axis.COEFFICIENT, p)))
          .as("%s by %d", model, p)
          .isLessThan(1e-5);
    }
  }

  private static double[] at(long[] voxel, double[] centre) {
    return Arrays.stream(centre)
        .map(value -> value * (1 + 0.02 * voxel[0] - 0.1 * voxel[13]))
        .toArray();
  }

  private static Complex real(double value) {
    return new Complex(value, 0);
  }

  private static Complex difference(Complex x, Complex y, double divisor) {
    return new Complex((x.real() - y.real()) / divisor, (x.imaginary() - y.imaginary()) / divisor);
  }

  private static Complex echo(
      int n, double water, double waterRate, double fat, double fatRate, double hertz) {
    double t = TIMES[n];
    return difference(
        Complex.polar(water * Math.exp(-t * waterRate), 2 * Math.PI * hertz * t),
        Complex.polar(-fat * Math.exp(-t * fatRate), 2 * Math.PI * (hertz - 430) * t),
        1);
  }

  /** Each spin starts at rest, and turns by its own angle under a gradient. */
  private static Complex meanOfSpins(BiFunction<double[], Double, Double> spin) {
    return real(
        IntStream.range(0, SPINS)
                .mapToDouble(i -> spin.apply(new double[] {0, 0, 1}, 2 * Math.PI * i / SPINS))
                .sum()
            / SPINS);
  }

  private static void rotate(double[] m, int from, int to, double angle) {
    double first = m[from];
    m[from] = Math.cos(angle) * first - Math.sin(angle) * m[to];
    m[to] = Math.sin(angle) * first + Math.cos(angle) * m[to];
  }

  private static void evolve(double[] m, double time, double r1, double r2, double dephasing) {
    rotate(m, 0, 1, dephasing);
    m[0] *= Math.exp(-time * r2);
    m[1] *= Math.exp(-time * r2);
    m[2] = 1 + (m[2] - 1) * Math.exp(-time * r1);
  }
}
