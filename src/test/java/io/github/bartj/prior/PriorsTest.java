package io.github.bartj.prior;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.bartj.array.ArrayMath;
import io.github.bartj.array.Axis;
import io.github.bartj.array.Complex;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Device;
import io.github.bartj.array.Shape;
import io.github.bartj.internal.backend.LibraryLowRank;
import io.github.bartj.internal.kernel.BlockGrid;
import io.github.bartj.internal.kernel.LowRank;
import io.github.bartj.internal.memory.View;
import io.github.bartj.internal.provider.Kernels;
import io.github.bartj.linop.OperatorChecks;
import java.util.List;
import java.util.function.IntToDoubleFunction;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class PriorsTest {
  private static ComplexArray shrink(Prior prior, ComplexArray x, double step) {
    ComplexArray out = x.like(x.shape());
    try (Proximal proximal = prior.plan(x)) {
      proximal.apply(x, out, step);
    }
    return out;
  }

  /** Blocks along axis 0 with these singular values, whose vectors are waves of the DFT. */
  private static ComplexArray blocks(int count, int rows, int columns, IntToDoubleFunction value) {
    return ComplexArray.generate(
        Shape.of((long) count * rows).with(Axis.TIME, columns),
        at -> {
          double real = 0;
          double imaginary = 0;
          for (int k = 0; k < Math.min(rows, columns); k++) {
            long block = at[0] / rows;
            double turns = (double) (k + block) * at[0] / rows + (double) k * at[10] / columns;
            double size = value.applyAsDouble(k) / Math.sqrt(rows * columns);
            real += size * Math.cos(2 * Math.PI * turns + k + at[10] * at[10]);
            imaginary += size * Math.sin(2 * Math.PI * turns + k + at[10] * at[10]);
          }
          return new Complex(real, imaginary);
        });
  }

  @ParameterizedTest
  @CsvSource({
    "19, 12, 7, 0.3, 0.05, 1",
    "19, 5, 11, 0.3, 0.05, 1",
    "19, 9, 1, 0.3, 0.05, 1",
    "1, 12, 7, 0.3, 0.05, 1",
    "19, 24, 16, 0.4, 0.0001, 1",
    "19, 24, 16, 0.999, 0.5, 1",
    "19, 12, 7, 0, 0.5, 1",
    "19, 12, 7, 0.3, 0.05, 1e12",
    "19, 12, 7, 0.3, 0.05, 1e-12",
  })
  void lowRankLowersEachSingularValue(
      int count, int rows, int columns, double decay, double threshold, double unit) {
    IntToDoubleFunction value = k -> unit * Math.pow(decay, k);
    double width =
        Math.sqrt(rows) + Math.sqrt(columns) + Math.sqrt(Math.log(count * Math.min(rows, columns)));
    Prior prior = Priors.locallyLowRank(threshold / width).blockSize(rows).cycleSpinning(false);
    ComplexArray expected =
        blocks(count, rows, columns, k -> Math.max(0, value.applyAsDouble(k) - unit * threshold));
    assertThat(ArrayMath.nrmse(expected, shrink(prior, blocks(count, rows, columns, value), unit)))
        .isLessThan(1e-5);
  }

  @ParameterizedTest
  @ValueSource(ints = {2, 20})
  void bartsScreeningIsTheSameInLanesAndInLapack(int echoes) {
    ComplexArray x = ComplexArray.random(Shape.of(41, 38, 1, 1, 1, echoes), 1);
    long[] block = x.shape().with(Axis.READ, 1).with(Axis.PHASE1, 4).sizes();
    BlockGrid grid = new BlockGrid(x.shape().sizes(), block, 7);
    grid.shift(1, 3);
    float threshold = (float) (1.4 + Math.sqrt(2 * echoes));
    ComplexArray[] results = {x.copy(), x.copy(), x.copy()};
    try (LowRank.Plan library = new LibraryLowRank(grid);
        LowRank.Plan lanes =
            Kernels.vector(LowRank.class, View.of(x)).orElseThrow().plan(grid).orElseThrow()) {
      library.apply(View.of(results[0]).address(), View.of(x).address(), threshold, true);
      lanes.apply(View.of(results[1]).address(), View.of(x).address(), threshold, true);
      lanes.apply(View.of(results[2]).address(), View.of(x).address(), threshold, false);
    }
    assertThat(ArrayMath.nrmse(results[0], results[1])).isLessThan(1e-5);
    assertThat(ArrayMath.nrmse(results[0], results[2])).isGreaterThan(0.01);
  }

  @Test
  void jointL1ShrinksAGroupByItsNorm() {
    ComplexArray x = ComplexArray.of(Shape.of(2, 2), 3, 0, 0.3f, 0, 0, 4, 0, 0.4f);
    ComplexArray expected = ComplexArray.of(x.shape(), 2.4f, 0, 0, 0, 0, 3.2f, 0, 0);
    assertThat(ArrayMath.nrmse(expected, shrink(Priors.l1(2).jointly(Axis.PHASE1), x, 0.5)))
        .isLessThan(1e-6);
  }

  @Test
  void aDenoiserNeverHasToWorkInPlace() {
    Prior halving =
        Priors.denoiser((in, out, step) -> ArrayMath.combine(out.fill(0, 0), 1, out, step, in));
    ComplexArray x = ComplexArray.ofReal(Shape.of(2), 2, 4);
    try (Proximal proximal = halving.plan(x)) {
      proximal.apply(x, x, 0.5);
    }
    assertThat(x.toFloatArray()).containsExactly(1, 0, 2, 0);
  }

  @Test
  void bartsTransformsAreAdjointAndEndWithTheirParts() {
    ComplexArray image = ComplexArray.zeros(9, 8);
    List<SplitPrior.Part> parts = Priors.bart("G:3:0:1").parts(image);
    assertThat(parts).hasSize(2);
    for (SplitPrior.Part part : parts) {
      assertThat(part.transform().inputShape()).isEqualTo(Shape.of(3 * 72));
      OperatorChecks.of(part.transform()).require(1e-5);
      part.close();
      assertThatThrownBy(() -> part.transform().apply(ComplexArray.zeros(3 * 72)))
          .isInstanceOf(IllegalStateException.class);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"h", "TF:{x}:1", "G:3:0", "G:0:0:1", "G:3:0:-1", "C:3:0:1", "P:1:0:1"})
  void refusesTermsThatBartCannotMake(String term) {
    assertThatThrownBy(() -> Priors.bart(term).parts(ComplexArray.zeros(9, 8)))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContaining(term);
  }

  @Test
  void aMapRefusesArraysOfAnotherDevice() {
    ComplexArray x = ComplexArray.ones(Shape.of(8, 8));
    try (Proximal map = Priors.l1(1).jointly(Axis.READ).plan(x.to(Device.reference()))) {
      assertThatThrownBy(() -> map.apply(x, x, 1)).hasMessageContaining("planned for reference");
    }
  }
}
