package io.github.bartj.mri;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.bartj.array.ArrayMath;
import io.github.bartj.array.Axis;
import io.github.bartj.array.Complex;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Shape;
import io.github.bartj.array.Statistics;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class SamplingPatternTest {
  private static final Shape PLANE = Shape.of(1, 61, 48);

  private static String drawn(ComplexArray pattern) {
    float[] values = pattern.magnitudes();
    return IntStream.range(0, values.length)
        .mapToObj(
            i -> (i % pattern.size(Axis.PHASE1) == 0 ? " " : "") + (values[i] == 1 ? "x" : "."))
        .collect(Collectors.joining())
        .strip();
  }

  @Test
  void gridsHoldTheCentreOfKspace() {
    assertThat(drawn(SamplingPattern.of(Shape.of(1, 13)).centre(4).regular(3)))
        .isEqualTo("x..xxxxx.x..x");
    assertThat(drawn(SamplingPattern.of(Shape.of(1, 6, 4)).regular(3, 2)))
        .isEqualTo("x..x.. ...... x..x.. ......");
    assertThat(drawn(SamplingPattern.of(Shape.of(1, 6, 3)).caipi(1, 3, 1)))
        .isEqualTo("..x..x x..x.. .x..x.");
  }

  @Test
  void framesOfAGridCoverEachPositionOnce() {
    ComplexArray frames = SamplingPattern.of(PLANE.with(Axis.TIME, 6)).caipi(2, 3, 1);
    assertThat(ArrayMath.sum(frames, Axis.TIME).magnitudes()).containsOnly(1);
  }

  @Test
  void randomPatternsHaveTheirCountCentreAndSeed() {
    for (Shape shape : List.of(PLANE, Shape.of(1, 181), Shape.of(40, 30))) {
      SamplingPattern maker = SamplingPattern.of(shape.with(Axis.TIME, 2)).centre(8).seed(3);
      for (ComplexArray pattern : List.of(maker.variableDensity(4.5), maker.poissonDisc(4.5))) {
        assertThat(ArrayMath.sum(pattern, Axis.spatial()).magnitudes())
            .containsOnly(Math.round(shape.elements() / 4.5));
        Shape centre =
            Shape.of(Arrays.stream(shape.sizes()).map(size -> Math.min(size, 8)).toArray());
        assertThat(pattern.centre(centre).magnitudes()).containsOnly(1);
        assertThat(pattern.slice(Axis.TIME, 0).magnitudes())
            .isNotEqualTo(pattern.slice(Axis.TIME, 1).magnitudes());
        Shape inner = Shape.of(Arrays.stream(shape.sizes()).map(size -> (size + 1) / 2).toArray());
        assertThat(Statistics.mean(pattern.centre(inner)).real()).isGreaterThan(1.4 / 4.5);
      }
      assertThat(maker.poissonDisc(3).magnitudes())
          .isEqualTo(maker.poissonDisc(3).magnitudes())
          .isNotEqualTo(maker.seed(4).poissonDisc(3).magnitudes());
      assertThat(maker.poissonDisc(1).magnitudes()).containsOnly(1);
    }
  }

  @Test
  void discsLeaveNoNeighboursAndNoGaps() {
    SamplingPattern uniform = SamplingPattern.of(PLANE).falloff(0);
    assertThat(Statistics.max(counts(uniform.poissonDisc(8), 2))).isEqualTo(1);
    assertThat(Statistics.min(counts(uniform.poissonDisc(8), 6))).isPositive();
    assertThat(Statistics.min(counts(uniform.variableDensity(8), 6))).isZero();
  }

  @Test
  void impossibleRequestsAreRefused() {
    assertThatThrownBy(() -> SamplingPattern.of(Shape.of(8, 8, 8)))
        .hasMessageContaining("one or two axes");
    assertThatThrownBy(() -> SamplingPattern.of(Shape.of(1, 64)).centre(32).poissonDisc(3))
        .hasMessageContaining("from 1 to 2.0");
    assertThatThrownBy(() -> SamplingPattern.of(Shape.of(1, 64)).regular(2, 2))
        .hasMessageContaining("do not fit");
  }

  /** The samples in each square of this size. */
  private static ComplexArray counts(ComplexArray pattern, int size) {
    Shape squares = Shape.of(1, 62 - size, 49 - size);
    return ComplexArray.generate(
        squares,
        i ->
            new Complex(
                IntStream.range(0, size * size)
                    .mapToDouble(k -> pattern.get(0, i[1] + k % size, i[2] + k / size).real())
                    .sum(),
                0));
  }
}
