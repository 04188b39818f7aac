package io.github.bartj.linop;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.bartj.array.ArrayMath;
import io.github.bartj.array.Axis;
import io.github.bartj.array.Complex;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Shape;
import io.github.bartj.fft.DirectDft;
import io.github.bartj.internal.SimdLevel;
import io.github.bartj.internal.memory.LiveBytes;
import io.github.bartj.testing.Levels;
import io.github.bartj.testing.Shapes;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CartesianSenseTest {
  @ParameterizedTest
  @CsvSource({
    "32x48x1x4, 1x48, 32x48, fused",
    "15x17x1x3, 15x17, 15x17, fused",
    "1x46x36x8x2, 1x46x36, 1x46x36x1x2, fused",
    "97x1x1x2, 97, 97, fused",
    "3x50x1x1, 1x50, 3x50, fused",
    "40x67x1x2, 40x67, 40x67, fused",
    "18x10x14x3, 1x10x14, 18x10x14, fused",
    "20x40x36x3x2, 1x40x36, 20x40x36x1x2, fused",
    "5x10x14x3, 1x10x14, 5x10x14, fused",
    "9x12x11x2x2, 9x12x11, 9x12x11x1x2, fused",
    "20x8x22x2, 20x1x22, 20x8x22, fused",
    "20x18x1x3, 1x18x1x1x1x3, 20x18x1x1x1x3x2, fused",
    "20x18x1x3x1x1x2, 20x18x1x1x1x3, 20x18x1x1x1x3x2, fused",
    "40x36x1x3, 40x36x1x1x1x17, 40x36x1x1x1x17, fused",
    "200x180x1x5, 200x180, 200x180, fused",
    "12x10x1x3, 1, 12x10, composed",
    "12x10x1x3, 12x10x1x3, 12x10, both transforms"
  })
  void agreesWithTheDirectSumAtEveryLevel(
      String mapSizes, String patternSizes, String imageSizes, String path) {
    ComplexArray maps = ComplexArray.random(Shapes.parse(mapSizes), 1);
    ComplexArray pattern = ComplexArray.random(Shapes.parse(patternSizes), 2);
    ArrayMath.positive(pattern, pattern).set(new Complex(1, 0));
    ComplexArray x = ComplexArray.random(Shapes.parse(imageSizes), 3);
    Shape kspace = x.shape().broadcast(maps.shape()).without(Axis.MAPS);
    double root = Math.sqrt(kspace.only(Axis.spatial()).elements());
    ComplexArray coils = ArrayMath.multiply(ComplexArray.allocate(kspace), x, maps);
    ComplexArray samples =
        ArrayMath.multiply(
            DirectDft.of(coils, -1, true, Axis.spatial()), ArrayMath.scale(pattern, 1 / root));
    ArrayMath.multiplyConjugate(coils, samples, ArrayMath.scale(pattern, 1 / root));
    ComplexArray normal =
        ArrayMath.multiplyConjugate(
            x.like(x.shape()), DirectDft.of(coils, 1, true, Axis.spatial()), maps);
    for (SimdLevel level : Levels.all()) {
      Levels.at(
          level,
          () -> {
            try (CartesianSense sense = CartesianSense.of(maps, pattern, x.shape())) {
              assertThat(sense.explain()).contains(path);
              assertThat(ArrayMath.nrmse(samples, sense.apply(x))).isLessThan(2e-6);
              assertThat(ArrayMath.nrmse(normal, sense.applyAdjoint(samples))).isLessThan(2e-6);
              assertThat(ArrayMath.nrmse(normal, sense.applyNormal(x)))
                  .as("%s", level)
                  .isLessThan(2e-6);
            }
          });
    }
  }

  @Test
  void givesTheSameBitsEachTimeAndFreesItsMemory() {
    ComplexArray maps = ComplexArray.random(Shape.of(192, 200, 1, 6), 1);
    ComplexArray pattern = ComplexArray.random(Shape.of(192, 200), 2);
    ComplexArray x = ComplexArray.random(pattern.shape(), 3);
    ComplexArray first = x.like(x.shape());
    ComplexArray again = x.like(x.shape());
    long live = LiveBytes.now();
    try (CartesianSense sense = CartesianSense.of(maps, pattern)) {
      sense.applyNormal(x, first);
      long allocations = LiveBytes.allocations();
      for (int i = 0; i < 20; i++) {
        assertThat(sense.applyNormal(x, again).segment().mismatch(first.segment())).isEqualTo(-1);
      }
      assertThat(LiveBytes.allocations()).isEqualTo(allocations);
    }
    assertThat(LiveBytes.now()).isLessThanOrEqualTo(live);
  }

  @Test
  void outlivesItsArraysAndRefusesUseAfterClose() {
    ComplexArray maps = ComplexArray.ones(Shape.of(8, 8));
    CartesianSense sense = CartesianSense.of(maps, maps);
    maps.close();
    ComplexArray x = ComplexArray.random(Shape.of(8, 8), 1);
    assertThat(ArrayMath.nrmse(x, sense.applyNormal(x))).isLessThan(1e-6);
    sense.close();
    assertThatThrownBy(() -> sense.apply(x)).hasMessageContaining("closed");
  }
}
