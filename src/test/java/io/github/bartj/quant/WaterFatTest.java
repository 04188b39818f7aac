package io.github.bartj.quant;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.bartj.array.ArrayMath;
import io.github.bartj.array.Axis;
import io.github.bartj.array.Complex;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Shape;
import io.github.bartj.bart.Bart;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A body with a rim of fat and mixed organs, and an arm apart from it, in an uneven field. */
class WaterFatTest {
  @ParameterizedTest
  @CsvSource({
    // tesla, one peak, echoes, first and spacing in ms, amplitude and offset of the field in Hz,
    // sizes
    "3,   false, 6, 1.2, 1.0,  150, 0,   90, 70, 1",
    "3,   false, 7, 1.6, 1.6,  150, 0,   50, 40, 1",
    "3,   false, 3, 1.2, 0.8,  150, 0,   50, 40, 1",
    "3,   true,  3, 1.0, 0.8,  150, 0,   50, 40, 1",
    "1.5, false, 6, 1.3, 2.0,  150, 0,   50, 40, 1",
    "1.5, false, 3, 2.0, 1.6,  150, 0,   50, 40, 1",
    "3,   false, 6, 1.2, 1.0,  300, 100, 50, 40, 1",
    "3,   false, 4, 1.1, 0.9,  150, 0,   36, 24, 6",
  })
  void noVoxelSwaps(
      double tesla,
      boolean onePeak,
      int echoes,
      double first,
      double spacing,
      double hertz,
      double offset,
      int nx,
      int ny,
      int nz) {
    FatSpectrum fat =
        onePeak
            ? FatSpectrum.of(new double[] {-145 * tesla}, new double[] {1})
            : FatSpectrum.liver(tesla);
    SignalModel model =
        MultiGradientEcho.waterFat(fat, Tubes.times(echoes, first / 1000, spacing / 1000));
    ComplexArray truth =
        ComplexArray.generate(
            Shape.of(nx, ny, nz).with(Axis.COEFFICIENT, 4),
            i -> {
              double x = 2.0 * i[0] / nx - 1;
              double y = 2.0 * i[1] / ny - 1;
              double fraction = fatFraction(x, y);
              double density = fraction < 0 ? 0 : 1 + 0.4 * y;
              return switch ((int) i[6]) {
                case 0 -> Complex.polar(density * (1 - fraction), 2 * x);
                case 1 -> Complex.polar(density * fraction, 2 * x);
                case 2 -> new Complex(40 + 20 * x, 0);
                default ->
                    new Complex(offset + hertz * Math.sin(2.2 * x + 1.1 * y + 0.2 * i[2]), 0);
              };
            });
    assertNoSwaps(model, truth, tesla);
  }

  /** With one peak, a tube of pure water or fat fits both ways: only its neighbours can tell. */
  @ParameterizedTest
  @CsvSource({"3", "6"})
  void theFieldIsFollowedAcrossGaps(int echoes) {
    double[] fractions = {0, 1, 0, 0.1, 0.3, 0.5, 0.7, 0.9, 1, 0, 0.05};
    ComplexArray tubes = Bart.run("phantom -x64 -T -b {out}").output();
    ComplexArray truth =
        ComplexArray.generate(
            Shape.of(64, 64).with(Axis.COEFFICIENT, 4),
            i ->
                new Complex(
                    i[6] == 2
                        ? 40
                        : 150
                            - (Math.pow(i[0] - 32.0, 2) + Math.pow(i[1] - 32.0, 2))
                                * 300
                                / (24 * 24),
                    0));
    ComplexArray fat = ComplexArray.ofReal(tubes.shape().only(Axis.COEFFICIENT), fractions);
    ArrayMath.multiply(truth.slice(Axis.COEFFICIENT, 1), tubes, fat);
    ArrayMath.multiply(
        truth.slice(Axis.COEFFICIENT, 0),
        tubes,
        ArrayMath.subtract(ComplexArray.ones(fat.shape()), fat));
    FatSpectrum peak = FatSpectrum.of(new double[] {-217}, new double[] {1});
    assertNoSwaps(MultiGradientEcho.waterFat(peak, Tubes.times(echoes, 0.002, 0.0016)), truth, 1.5);
  }

  private static void assertNoSwaps(SignalModel model, ComplexArray truth, double tesla) {
    ComplexArray images = model.signals(truth);
    ArrayMath.combine(images, 1, images, 0.02, ComplexArray.random(images.shape(), 1));

    ParameterMaps expected = ParameterMaps.of(model, truth);
    ParameterMaps found = VoxelFit.of(model, images).run();
    float[] density = ArrayMath.add(expected.get("W"), expected.get("F")).magnitudes();
    float[] errors =
        ArrayMath.subtract(found.get("fat fraction"), expected.get("fat fraction")).magnitudes();
    float[] detuning = ArrayMath.subtract(found.get("B0"), expected.get("B0")).magnitudes();
    int[] inside = IntStream.range(0, errors.length).filter(i -> density[i] > 0).toArray();
    assertThat(
            IntStream.of(inside).filter(i -> errors[i] > 0.25 || detuning[i] > 30 * tesla).count())
        .isZero();
    assertThat(IntStream.of(inside).mapToDouble(i -> errors[i]).average().orElseThrow())
        .isLessThan(0.03);
  }

  /** Negative outside. */
  private static double fatFraction(double x, double y) {
    double body = Math.hypot((x + 0.25) / 0.7, y / 0.9);
    double arm = Math.hypot((x - 0.78) / 0.2, y / 0.4);
    if (Math.min(body, arm) > 1) {
      return -1;
    }
    if (body > 1) {
      return arm > 0.7 ? 1 : 0;
    }
    return body > 0.8
        ? 1
        : Math.hypot(x + 0.45, y) < 0.25 ? 0.3 : Math.hypot(x, y - 0.3) < 0.15 ? 0.55 : 0;
  }
}
