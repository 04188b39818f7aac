package io.github.bartj.linop;

import io.github.bartj.array.ArrayMath;
import io.github.bartj.array.Complex;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Shape;
import io.github.bartj.internal.memory.DataCheck;
import io.github.bartj.internal.memory.Workspace;
import java.util.Locale;
import java.util.function.BinaryOperator;

/**
 * How far an operator is from what solvers assume of it, measured on seeded random arrays. Each
 * figure is a relative error: about 1e-6 for an exact operator in single precision, about the
 * tolerance for one with a {@link Nufft}, and 0.01 or more for most mistakes.
 *
 * <pre>{@code
 * OperatorChecks.of(myOperator).require(1e-4);
 * }</pre>
 *
 * @param adjoint ⟨A x, y⟩ against ⟨x, Aᴴy⟩, relative to the usual size of such a product
 * @param linearity A (a x + z) against a A x + A z, and the same for Aᴴ. The number a is complex,
 *     unless the operator has a part that is only real-linear, such as a real FFT.
 * @param normal {@link LinearOperator#applyNormal} against the two maps in turn
 */
public record OperatorChecks(double adjoint, double linearity, double normal) {
  private static final int TRIALS = 3;

  /** Measures an operator on host arrays. */
  public static OperatorChecks of(LinearOperator operator) {
    try (ComplexArray example = ComplexArray.allocate(Shape.of())) {
      return of(operator, example);
    }
  }

  /** Measures an operator on arrays that lie on the example's device. */
  public static OperatorChecks of(LinearOperator operator, ComplexArray example) {
    double[] worst = new double[3];
    for (int trial = 0; trial < TRIALS; trial++) {
      try (Workspace owner = new Workspace()) {
        OperatorChecks found = new Trial(operator, example, owner, trial).measure();
        worst[0] = Math.max(worst[0], found.adjoint);
        worst[1] = Math.max(worst[1], found.linearity);
        worst[2] = Math.max(worst[2], found.normal);
      }
    }
    return new OperatorChecks(worst[0], worst[1], worst[2]);
  }

  /**
   * Returns quietly if no error exceeds the tolerance.
   *
   * @throws IllegalStateException naming the first property that fails
   */
  public void require(double tolerance) {
    require(linearity, tolerance, "the operator or its adjoint is not linear");
    require(adjoint, tolerance, "the adjoint does not belong to the forward map");
    require(normal, tolerance, "the normal map is not the adjoint after the forward map");
  }

  private static void require(double error, double tolerance, String fault) {
    DataCheck.require(
        error <= tolerance,
        () ->
            new IllegalStateException(
                Double.isNaN(error)
                    ? "the operator leaves part of its output unwritten, adds to it, or is not finite"
                    : String.format(
                        Locale.ROOT,
                        "%s: the error is %.2g, above %.2g",
                        fault,
                        error,
                        tolerance)));
  }

  private record Trial(LinearOperator a, ComplexArray example, Workspace owner, int number) {
    OperatorChecks measure() {
      ComplexArray x = random(a.inputShape(), 0);
      ComplexArray y = random(a.outputShape(), 1);
      ComplexArray forward = a.apply(x, poisoned(y));
      ComplexArray back = a.applyAdjoint(y, poisoned(x));
      double mismatch = ArrayMath.realDot(forward, y) - ArrayMath.realDot(x, back);
      // The product of an array with standard normal numbers is about as large as its norm.
      double usual = Math.max(ArrayMath.norm(forward), ArrayMath.norm(back));
      return new OperatorChecks(
          ratio(Math.abs(mismatch), usual),
          Math.max(linearity(a::apply, x, forward), linearity(a::applyAdjoint, y, back)),
          difference(a.applyAdjoint(forward, poisoned(x)), a.applyNormal(x, poisoned(x))));
    }

    private double linearity(BinaryOperator<ComplexArray> map, ComplexArray x, ComplexArray image) {
      Complex factor = new Complex(-0.6, a.isComplexLinear() ? 1.3 : 0);
      ComplexArray z = random(x.shape(), 2);
      ComplexArray apart = plusMultiple(map.apply(z, poisoned(image)), factor, image);
      return difference(apart, map.apply(plusMultiple(z, factor, x), poisoned(image)));
    }

    private static ComplexArray plusMultiple(ComplexArray sum, Complex factor, ComplexArray x) {
      try (ComplexArray multiple = ArrayMath.scale(x.like(x.shape()), x, factor)) {
        return ArrayMath.combine(sum, 1, sum, 1, multiple);
      }
    }

    private static double difference(ComplexArray expected, ComplexArray found) {
      double size = Math.max(ArrayMath.norm(expected), ArrayMath.norm(found));
      return ratio(ArrayMath.norm(ArrayMath.combine(found, 1, found, -1, expected)), size);
    }

    private static double ratio(double error, double size) {
      return error == 0 ? 0 : error / size;
    }

    private ComplexArray random(Shape shape, int stream) {
      try (ComplexArray values = ComplexArray.random(shape, 3L * number + stream)) {
        return owner.own(values.to(example.device()));
      }
    }

    /** An output in which whatever the operator fails to write shows. */
    private ComplexArray poisoned(ComplexArray model) {
      return owner.own(model.like(model.shape())).fill(Double.NaN, Double.NaN);
    }
  }
}
