package io.github.bartj.solve;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.github.bartj.array.ArrayMath;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Shape;
import io.github.bartj.internal.memory.LiveBytes;
import io.github.bartj.linop.LinearOperator;
import org.junit.jupiter.api.Test;

class GaussNewtonTest {
  /** F(x) = exp(x), element by element. */
  private record Exponential(ComplexArray value, LinearOperator derivative)
      implements NonlinearModel {
    static Exponential of(Shape shape) {
      ComplexArray value = ComplexArray.zeros(shape);
      return new Exponential(value, new Diagonal(value));
    }

    @Override
    public Shape inputShape() {
      return value.shape();
    }

    @Override
    public Shape outputShape() {
      return value.shape();
    }

    @Override
    public void evaluate(ComplexArray x, ComplexArray out) {
      out.copyFrom(ArrayMath.exp(value, x));
    }
  }

  @Test
  void findsTheLogarithmWithoutAllocatingPerStep() {
    Shape shape = Shape.of(13, 5);
    ComplexArray truth = ArrayMath.scale(ComplexArray.random(shape, 1), 0.3);
    ComplexArray data = ArrayMath.exp(truth.like(shape), truth);
    try (Iterations run = GaussNewton.of(Exponential.of(shape), data).iterations(20).start()) {
      run.step();
      long allocations = LiveBytes.allocations();
      while (run.step()) {
        assertThat(LiveBytes.allocations()).isEqualTo(allocations);
      }
      assertThat(ArrayMath.nrmse(truth, run.estimate())).isLessThan(1e-4);
      assertThat(run.residual()).isLessThan(1e-4);
    }
  }

  @Test
  void followsTheRegularisedNewtonSteps() {
    double x = 0.5;
    double alpha = 3;
    for (int i = 0; i < 4; i++) {
      double slope = Math.exp(x);
      x += (slope * (7 - slope) + alpha * (-1 - x)) / (slope * slope + alpha);
      alpha = (alpha - 0.25) / 5 + 0.25;
    }
    Shape one = Shape.of();
    try (Solution solution =
        GaussNewton.of(Exponential.of(one), ComplexArray.ofReal(one, 7))
            .startFrom(ComplexArray.ofReal(one, 0.5))
            .reference(ComplexArray.ofReal(one, -1))
            .regularisation(3, 5, 0.25)
            .iterations(4)
            .solve()) {
      assertThat(solution.estimate().get().real()).isCloseTo(x, within(1e-5));
    }
  }
}
