package io.github.bartj.mri;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import io.github.bartj.array.ArrayMath;
import io.github.bartj.array.Axis;
import io.github.bartj.array.Complex;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Shape;
import java.util.Arrays;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ComparisonTest {
  /** The last three columns are what scikit-image 0.26 gives, with the reference's range. */
  @ParameterizedTest
  @CsvSource({
    "40x31, 0.1, 0, 0.0622205, 28.884952, 0.9917925",
    "7x7, 0.5, 0, 0.2674926, 15.032179, 0.9109023",
    "12x17x9, 0.3, 0, 0.1649185, 20.489441, 0.9620502",
    "33x20, 0.2, -1, 0.1427711, 25.004653, 0.9743061",
    "64x48, 0.01, 100, 0.0006979, 25.329607, 0.9953551",
    "1x40x31, 0.1, 0, 0.0622205, 28.884952, 0.9917925"
  })
  void theScoresAreScikitImages(
      String sizes, double level, double offset, double nrmse, double psnr, double ssim) {
    Shape shape =
        Shape.of(Arrays.stream(sizes.split("x", -1)).mapToLong(Long::parseLong).toArray());
    double[] x = noise(shape, 1);
    double[] y = noise(shape, 2);
    Arrays.setAll(x, i -> (float) (offset + Math.pow(Math.sin(0.05 * i), 2) + 0.3 * x[i]));
    Arrays.setAll(y, i -> 0.9 * x[i] + 0.1 * offset + level * y[i]);
    for (Shape repeated : new Shape[] {shape, shape.with(Axis.SLICE, 3)}) {
      Comparison.Scores scores =
          Comparison.of(
                  ComplexArray.ofReal(shape, x).broadcast(repeated),
                  ComplexArray.ofReal(shape, y).broadcast(repeated))
              .scores();
      assertThat(new double[] {scores.nrmse(), scores.psnr(), scores.ssim()})
          .containsExactly(new double[] {nrmse, psnr, ssim}, within(1e-6));
    }
  }

  @Test
  void complexImagesAreComparedByMagnitudeAndMayBeScaled() {
    ComplexArray truth = ComplexArray.random(Shape.of(9, 8), 1);
    ComplexArray image = ArrayMath.scale(truth.copy(), truth, new Complex(0, 4));
    assertThat(Comparison.of(truth, image).scores().nrmse()).isCloseTo(3, within(1e-6));
    assertThat(ArrayMath.norm(Comparison.of(truth, image).difference()))
        .isCloseTo(3 * ArrayMath.norm(truth), within(1e-3));
    assertThat(Comparison.of(truth, image).fitScale().scores())
        .extracting("nrmse", "psnr", "scale")
        .containsExactly(0.0, Double.POSITIVE_INFINITY, 0.25);
  }

  @Test
  void whatHasNoScoreIsRefused() {
    ComplexArray flat = ComplexArray.ones(Shape.of(8, 8));
    ComplexArray tiny = flat.centre(Shape.of(6, 6));
    assertThatThrownBy(() -> Comparison.of(flat, flat).scores()).hasMessageContaining("constant");
    assertThatThrownBy(() -> Comparison.of(tiny, tiny)).hasMessageContaining("7 voxels");
    assertThatThrownBy(() -> Comparison.of(flat, tiny)).hasMessageContaining("6x6");
  }

  /** Lehmer's generator, which is one line in Python too. */
  private static double[] noise(Shape shape, long seed) {
    return LongStream.iterate(seed, state -> state * 48271 % Integer.MAX_VALUE)
        .skip(1)
        .limit(shape.elements())
        .mapToDouble(state -> (double) state / Integer.MAX_VALUE)
        .toArray();
  }
}
