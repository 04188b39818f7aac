package io.github.bartj.quant;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.github.bartj.array.ArrayMath;
import io.github.bartj.array.Axis;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Shape;
import io.github.bartj.bart.Bart;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;

/** BART's phantom of eleven tubes, each with a signal of its own. */
final class Tubes {
  static final int COUNT = 11;
  static final ComplexArray SHAPES = Bart.run("phantom -x48 -T -b {out}").output();
  static final Shape IMAGE = SHAPES.shape().without(Axis.COEFFICIENT);

  private Tubes() {}

  static double[] times(int count, double first, double step) {
    return IntStream.range(0, count).mapToDouble(i -> first + i * step).toArray();
  }

  /** Takes a curve along ECHO for each tube along any later axis. Each voxel gets its own phase. */
  static ComplexArray images(ComplexArray curves, double noise) {
    long echoes = curves.size(Axis.ECHO);
    Shape shape = IMAGE.with(Axis.ECHO, echoes);
    ComplexArray images = ComplexArray.allocate(shape);
    ArrayMath.multiply(
        images,
        SHAPES,
        curves.reshape(SHAPES.shape().only(Axis.COEFFICIENT).with(Axis.ECHO, echoes)));
    ComplexArray random = ComplexArray.random(IMAGE, 1);
    ArrayMath.multiply(images, images, ArrayMath.divide(random, ArrayMath.abs(random)));
    return ArrayMath.combine(images, 1, images, noise, ComplexArray.random(shape, 2));
  }

  static void assertMedians(ComplexArray map, IntToDoubleFunction truth) {
    ArrayMath.requireFinite(map, "the map");
    for (int tube = 0; tube < COUNT; tube++) {
      assertThat(median(map, SHAPES.slice(Axis.COEFFICIENT, tube)))
          .as("tube %d", tube)
          .isCloseTo(truth.applyAsDouble(tube), withinPercentage(3));
    }
  }

  static double median(ComplexArray map, ComplexArray mask) {
    float[] values = map.magnitudes();
    float[] inside = mask.magnitudes();
    double[] sorted =
        IntStream.range(0, values.length)
            .filter(i -> inside[i] > 0.5)
            .mapToDouble(i -> values[i])
            .sorted()
            .toArray();
    return sorted[sorted.length / 2];
  }
}
