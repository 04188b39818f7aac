package io.github.bartj.solve;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import io.github.bartj.array.ArrayMath;
import io.github.bartj.array.Axis;
import io.github.bartj.array.Complex;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Device;
import io.github.bartj.array.Shape;
import io.github.bartj.internal.SimdLevel;
import io.github.bartj.linop.LinearOperator;
import io.github.bartj.linop.Operators;
import io.github.bartj.prior.Prior;
import io.github.bartj.prior.Priors;
import io.github.bartj.testing.Devices;
import io.github.bartj.testing.Levels;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Each solver against a minimum that is known in closed form. */
class SolversTest {
  private static final Shape SHAPE = Shape.of(13, 7);

  private final ComplexArray gains =
      ComplexArray.generate(SHAPE, at -> Complex.polar(1 + 0.1 * at[0], at[1]));
  private final LinearOperator operator = new Diagonal(gains);
  private final ComplexArray data = ComplexArray.random(SHAPE, 1);

  /** Minimises ½|a x - y|² + l1 |x| + ½ l2 |x|² for each element. */
  private ComplexArray minimum(double l1, double l2) {
    return ComplexArray.generate(
        SHAPE,
        at -> {
          Complex a = gains.get(at);
          Complex y = data.get(at);
          double size = Math.max(0, a.abs() * y.abs() - l1) / (a.abs() * a.abs() + l2);
          return Complex.polar(size, phase(y) - phase(a));
        });
  }

  private static double phase(Complex value) {
    return Math.atan2(value.imaginary(), value.real());
  }

  private static void assertFinds(ComplexArray expected, Solver<?> solver) {
    try (Solution solution = solver.iterations(400).solve()) {
      assertThat(ArrayMath.nrmse(expected, solution.estimate())).isLessThan(1e-4);
    }
  }

  @ParameterizedTest
  @EnumSource
  void minimisesAnL2Term(Algorithm algorithm) {
    assertFinds(minimum(0, 0.7), algorithm.solver(operator, data, Priors.l2(0.7)));
  }

  @ParameterizedTest
  @EnumSource(mode = EnumSource.Mode.EXCLUDE, names = "CONJUGATE_GRADIENT")
  void minimisesAnL1Term(Algorithm algorithm) {
    assertFinds(minimum(0.8, 0), algorithm.solver(operator, data, Priors.l1(0.8)));
  }

  @ParameterizedTest
  @EnumSource(names = {"ADMM", "PRIMAL_DUAL"})
  void minimisesSeveralTermsOnTransforms(Algorithm algorithm) {
    try (LinearOperator doubled = Operators.flip(SHAPE, Axis.READ).scaled(2);
        LinearOperator fourier = Operators.fft(SHAPE, Axis.READ)) {
      Prior[] terms = {
        Priors.l1(0.2), Priors.l1(0.3).after(doubled), Priors.l2(0.7).after(fourier)
      };
      assertFinds(minimum(0.8, 0.7), algorithm.solver(operator, data, terms));
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"ADMM", "PRIMAL_DUAL"})
  void totalVariationBringsTwoPlateausCloser(Algorithm algorithm) {
    Shape line = Shape.of(1, 9);
    ComplexArray steps = ComplexArray.generate(line, at -> new Complex(at[1] < 4 ? 3 : 1, 0));
    // Each plateau has two edges, and moves by their weight over its length.
    ComplexArray expected =
        ComplexArray.generate(line, at -> new Complex(at[1] < 4 ? 3 - 1 / 4.0 : 1 + 1 / 5.0, 0));
    Prior variation = Priors.totalVariation(0.5);
    try (LinearOperator identity = Operators.identity(line)) {
      assertFinds(expected, algorithm.solver(identity, steps, variation));
      assertFinds(expected, algorithm.solver(identity, steps, variation.after(identity)));
    }
  }

  @ParameterizedTest
  @EnumSource
  void staysAtTheMinimumWhenStartedThere(Algorithm algorithm) {
    ComplexArray start = minimum(0, 0);
    try (Solution solution =
        algorithm.solver(operator, data, Priors.l2(0)).startFrom(start).iterations(2).solve()) {
      assertThat(ArrayMath.nrmse(start, solution.estimate())).isLessThan(1e-5);
    }
  }

  @Test
  void theFrontEndPicksTheSolverFromTheTerms() {
    Prior l1 = Priors.l1(1);
    assertThat(LeastSquares.of(operator, data)).isInstanceOf(ConjugateGradient.class);
    assertThat(LeastSquares.of(operator, data, l1)).isInstanceOf(Fista.class);
    assertThat(LeastSquares.of(operator, data, l1, l1)).isInstanceOf(Admm.class);
    assertThat(LeastSquares.of(operator, data, Priors.totalVariation(1))).isInstanceOf(Admm.class);
    assertFinds(minimum(0, 0.7), LeastSquares.of(operator, data, Priors.l2(0.5), Priors.l2(0.2)));
  }

  @Test
  void refusesTermsThatASolverCannotTake() {
    assertThatThrownBy(() -> Fista.of(operator, data).prior(Priors.totalVariation(1)).solve())
        .hasMessageContainingAll("total variation", "ADMM");
    assertThatThrownBy(() -> Algorithm.CONJUGATE_GRADIENT.solver(operator, data, Priors.l1(1)))
        .hasMessageContaining("FISTA");
  }

  @Test
  void reportsAStepThatIsTooLarge() {
    assertThatThrownBy(() -> Fista.of(operator, data).step(1).iterations(10).solve())
        .isInstanceOf(ArithmeticException.class)
        .hasMessageContaining("step");
  }

  @Test
  void theFractionDoneCountsTheBudgetOfInnerSteps() {
    List<Double> fractions = new ArrayList<>();
    Admm.of(operator, data)
        .prior(Priors.l1(0.1))
        .iterations(1000)
        .innerBudget(20)
        .onIteration(progress -> fractions.add(progress.fraction()))
        .solve()
        .close();
    assertThat(fractions).hasSizeBetween(2, 21).isSorted().endsWith(1.0);
  }

  @Test
  void solvesAGivenSystem() {
    ComplexArray rightSide = operator.applyNormal(data);
    try (LinearOperator matrix = operator.share().normal()) {
      assertFinds(data, ConjugateGradient.ofSystem(matrix, rightSide));
    }
  }

  @Test
  void powerIterationFindsTheSquaredNorm() {
    assertThat(PowerIteration.of(operator).iterations(200).eigenvalue())
        .isCloseTo(2.2 * 2.2, within(1e-3));
    assertThat(PowerIteration.of(new Diagonal(ComplexArray.zeros(SHAPE))).eigenvalue()).isZero();
  }

  private static ComplexArray solveOn(Device device, Algorithm algorithm) {
    Shape shape = Shape.of(37, 31, 3, 1, 1, 3);
    try (ComplexArray noise = ComplexArray.random(shape, 2).to(device);
        ComplexArray factors = ComplexArray.random(Shape.of(37, 31), 3).to(device);
        LinearOperator model = Operators.diagonal(factors, shape);
        Solution solution =
            algorithm
                .solver(
                    model,
                    noise,
                    Priors.locallyLowRank(0.02).blockSize(5),
                    Priors.totalVariation(0.3),
                    Priors.generalisedVariation(0.1, Axis.READ),
                    Priors.l1(0.1).jointly(Axis.ECHO))
                .iterations(3)
                .solve()) {
      return solution.estimate().share();
    }
  }

  @Devices.BesidesHost
  void fusedAndComposedStepsAgree(Device device) {
    for (Algorithm algorithm : new Algorithm[] {Algorithm.ADMM, Algorithm.PRIMAL_DUAL}) {
      ComplexArray composed = solveOn(device, algorithm);
      for (SimdLevel level : Levels.all()) {
        Levels.at(
            level,
            () -> Devices.assertAgrees(solveOn(Device.cpu(), algorithm), composed, device, 1e-4));
      }
    }
  }
}
