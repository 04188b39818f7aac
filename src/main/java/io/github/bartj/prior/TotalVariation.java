package io.github.bartj.prior;

import io.github.bartj.array.Axis;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.internal.memory.Rehearsable;
import io.github.bartj.linop.LinearOperator;
import io.github.bartj.linop.Operators;
import java.util.List;

/**
 * The isotropic total variation λ Σ ‖∇x‖₂: at each position, the Euclidean norm of the forward
 * differences, which wrap around at the edges as in BART. Immutable.
 */
public final class TotalVariation implements SplitPrior, Rehearsable {
  private final double lambda;
  private final int axes;
  private final int jointAxes;

  TotalVariation(double lambda, int axes, int jointAxes) {
    this.lambda = lambda;
    this.axes = axes;
    this.jointAxes = jointAxes;
  }

  /** Returns this term with the differences along other axes. */
  public TotalVariation along(Axis... newAxes) {
    return new TotalVariation(lambda, Axis.mask(newAxes), jointAxes);
  }

  /** Returns this term with each norm taken along these axes too, such as the echoes. */
  public TotalVariation jointly(Axis... newAxes) {
    return new TotalVariation(lambda, axes, Axis.mask(newAxes));
  }

  /** Returns λ. */
  public double lambda() {
    return lambda;
  }

  /** Returns the axes of the differences. */
  public Axis[] axes() {
    return Axis.fromMask(axes);
  }

  /** Returns the further axes of each norm. */
  public Axis[] jointAxes() {
    return Axis.fromMask(jointAxes);
  }

  @Override
  public List<Part> parts(ComplexArray example) {
    Axis[] directions = example.shape().only(axes()).axes();
    if (directions.length == 0) {
      return List.of();
    }
    try (LinearOperator gradient = Operators.differences(example.shape(), directions)) {
      return new L1Prior(lambda, jointAxes | Axis.mask(Operators.directionsFor(example.shape())))
          .after(gradient)
          .parts(example);
    }
  }

  @Override
  public String toString() {
    return "total variation";
  }
}
