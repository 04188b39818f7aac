package io.github.bartj.internal.kernel;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.bartj.array.ComplexArray;
import io.github.bartj.internal.SimdLevel;
import io.github.bartj.internal.memory.View;
import io.github.bartj.internal.provider.Kernels;
import io.github.bartj.testing.Levels;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;

class RowOperationTest {
  @Test
  void eachLevelsKernelsMeetTheDefinitions() {
    for (SimdLevel level : Levels.all()) {
      Levels.at(level, RowOperationTest::compare);
    }
  }

  private static void compare() {
    RowKernels kernels =
        Kernels.vector(RowKernels.class, View.of(ComplexArray.zeros(1))).orElseThrow();
    SplittableRandom random = new SplittableRandom(1);
    float[][] in = new float[3][RowOperation.WIDTH];
    for (float[] row : in) {
      for (int i = 0; i < row.length; i++) {
        row[i] = (float) (random.nextGaussian() * Math.pow(10, i % 4 - 1));
      }
    }
    in[0][7] = Float.NaN;
    for (RowOperation operation : RowOperation.values()) {
      float[] expected = new float[RowOperation.WIDTH];
      float[] actual = new float[RowOperation.WIDTH];
      operation.byDefinition().apply(expected, in[0], in[1], in[2], -64, 32);
      kernels.of(operation).apply(actual, in[0], in[1], in[2], -64, 32);
      for (int i = 0; i < actual.length; i++) {
        double size =
            switch (operation) {
              case COSINE, SINE -> 1;
              case MULTIPLY_ADD -> Math.abs(expected[i]) + Math.abs(in[2][i]);
              default -> Math.abs(expected[i]);
            };
        assertThat(
                Float.compare(actual[i], expected[i]) == 0
                    || Math.abs(actual[i] - expected[i]) <= 2.5e-7 * size)
            .as("%s of %s is %s, not %s", operation, in[0][i], actual[i], expected[i])
            .isTrue();
      }
    }
  }
}
