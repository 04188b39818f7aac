package io.github.bartj.raw;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.github.bartj.array.ArrayMath;
import io.github.bartj.array.Axis;
import io.github.bartj.array.Complex;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Shape;
import io.github.bartj.fft.Fft;
import io.github.bartj.mri.Ringing;
import io.github.bartj.mri.Shading;
import io.github.bartj.testing.SharedData;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FinishingTest {
  /** The exact k-space of a square, whose image is interpolated so that the overshoot shows. */
  @Test
  void theFilterTakesTheOvershootFromAnInterpolatedImage() {
    ComplexArray kspace =
        ComplexArray.generate(
            Shape.of(48, 40), at -> new Complex(box(at[0] - 24) * box(at[1] - 20), 0));
    Recon recon = Recon.of(kspace).method(Recon.Method.DIRECT).matrix(Shape.of(144, 120));
    Recon.Result plain = recon.run();
    Recon.Result filtered = recon.filterRinging(true).run();
    assertThat(plain.steps()).doesNotContainKeys(Recon.Step.RINGING, Recon.Step.SHADING);
    assertThat(filtered.steps()).containsKey(Recon.Step.RINGING);
    double level = filtered.image().get(72, 60).abs();
    assertThat(plain.image().get(72, 60).abs() / level).isCloseTo(1, within(0.06));
    assertThat(largest(plain.image()) / level).isGreaterThan(1.15);
    assertThat(largest(filtered.image()) / level).isLessThan(1.02);
  }

  @Test
  void theFilterIsAHannWindowInKspace() {
    Shape shape = Shape.of(12, 9, 7).with(Axis.TIME, 3);
    ComplexArray image =
        ArrayMath.resize(ComplexArray.random(Shape.of(8, 5, 3).with(Axis.TIME, 3), 1), shape);
    ComplexArray window =
        ComplexArray.generate(
            shape,
            at -> {
              double weight = 1;
              for (int axis = 0; axis < 3; axis++) {
                weight *=
                    Math.pow(Math.cos(Math.PI * (double) at[axis] / (double) shape.size(axis)), 2);
              }
              return new Complex(weight, 0);
            });
    try (Fft fft = Fft.of(shape, Axis.spatial()).unitary()) {
      ComplexArray expected = ArrayMath.multiply(fft.execute(image), window);
      Ringing.filter(image);
      assertThat(ArrayMath.nrmse(expected, fft.execute(image))).isLessThan(1e-5);
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 20})
  void shadingGoesAndContrastStays(int depth) {
    Shape shape = Shape.of(70, 56, depth).with(Axis.ECHO, 2);
    ComplexArray truth =
        ComplexArray.generate(
            shape,
            at -> {
              double radius = Math.hypot((double) at[0] - 35, (double) at[1] - 28);
              return new Complex(
                  0, (radius < 12 ? 2 : radius < 26 ? 1 : 0) / (1.0 + (double) at[5]));
            });
    ComplexArray coil =
        ComplexArray.generate(
            shape,
            at -> new Complex(0.5 + 900 / (900.0 + (double) (at[0] * at[0] + at[2] * at[2])), 0));
    ComplexArray image = ArrayMath.multiply(truth, coil);
    double before = ArrayMath.nrmse(truth, ArrayMath.scale(image, fit(truth, image)));
    assertThat(Shading.correct(image)).isBetween(1.6, 2.4);
    assertThat(ArrayMath.nrmse(truth, ArrayMath.scale(image, fit(truth, image))))
        .isLessThan(before / 5);
    assertThat(
            ArrayMath.nrmse(
                image.slice(Axis.ECHO, 0), ArrayMath.scale(image.slice(Axis.ECHO, 1), 2)))
        .isLessThan(1e-6);
  }

  @Test
  void anImageWithoutShadingIsLeftAsItIs() {
    for (Shape shape : List.of(Shape.of(40, 40), Shape.of(3), Shape.of())) {
      for (double value : new double[] {0, 3}) {
        ComplexArray image = ComplexArray.zeros(shape).fill(value, 0);
        assertThat(Shading.correct(image)).isEqualTo(1);
        assertThat(image.magnitudes()).containsOnly((float) value);
      }
    }
  }

  @Test
  void theBottlesBecomeEven() throws IOException {
    ComplexArray image = Recon.of(Scan.open(SharedData.path("mrd/siemens_r3.h5"))).run().image();
    double[] before = {variation(image, 54, 62), variation(image, 140, 64)};
    Shading.correct(image);
    assertThat(variation(image, 54, 62)).isLessThan(before[0] / 2);
    assertThat(variation(image, 140, 64)).isLessThan(before[1] / 2);
  }

  /** Texture and a noisy background must not be taken for shading. */
  @Test
  void aBrainKeepsItsAnatomy() {
    Recon recon = Recon.of(SharedData.read("brain/full"));
    ComplexArray plain = recon.run().image();
    Recon.Result even = recon.correctShading(true).run();
    assertThat(even.steps()).containsKey(Recon.Step.SHADING);
    assertThat(ArrayMath.nrmse(plain, even.image())).isBetween(0.05, 0.2);
  }

  /** The standard deviation over the mean, in a disc that fills most of a bottle. */
  private static double variation(ComplexArray image, int x, int y) {
    float[] all = image.magnitudes();
    double[] inside =
        IntStream.range(0, all.length)
            .filter(i -> Math.hypot(i % 192 - x, Math.floorDiv(i, 192) - y) < 34)
            .mapToDouble(i -> all[i])
            .toArray();
    double mean = Arrays.stream(inside).average().orElseThrow();
    return Math.sqrt(
        Arrays.stream(inside).map(v -> Math.pow(v / mean - 1, 2)).average().orElseThrow());
  }

  private static double fit(ComplexArray truth, ComplexArray image) {
    return ArrayMath.realDot(truth, image) / ArrayMath.realDot(image, image);
  }

  private static double largest(ComplexArray image) {
    float[] all = image.magnitudes();
    return IntStream.range(0, all.length).mapToDouble(i -> all[i]).max().orElseThrow();
  }

  private static double box(long k) {
    return k == 0 ? 0.5 : Math.sin(Math.PI * 0.5 * (double) k) / (Math.PI * (double) k);
  }
}
