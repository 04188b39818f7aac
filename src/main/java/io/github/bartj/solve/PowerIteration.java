package io.github.bartj.solve;

import io.github.bartj.array.ArrayMath;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.linop.LinearOperator;

/** Estimates the largest eigenvalue of AᴴA, from below. */
final class PowerIteration {
  private static final int MOST_ITERATIONS = 30;
  private static final double SETTLED = 1e-6;

  private PowerIteration() {}

  static double largestEigenvalue(LinearOperator operator, ComplexArray example) {
    try (ComplexArray noise = ComplexArray.random(example.shape(), 1);
        ComplexArray vector = example.like(example.shape());
        ComplexArray product = example.like(example.shape())) {
      ArrayMath.scale(vector, vector.copyFrom(noise), 1 / ArrayMath.norm(noise));
      double value = 0;
      for (int i = 0; i < MOST_ITERATIONS; i++) {
        double previous = value;
        value = ArrayMath.norm(operator.applyNormal(vector, product));
        if (!(Math.abs(value - previous) > SETTLED * value)) {
          break;
        }
        ArrayMath.scale(vector, product, 1 / value);
      }
      return value;
    }
  }
}
