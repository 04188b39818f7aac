package io.github.bartj.prior;

import io.github.bartj.array.Axis;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.internal.kernel.DifferenceNorms;
import io.github.bartj.internal.memory.Rehearsable;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/**
 * The second-order total generalised variation: the least, over a vector field v, of λ α₁ Σ ‖∇x +
 * v‖₂ + λ α₀ Σ ‖ℰv‖₂. ∇ is the forward difference, which wraps around at the edges, and ℰ is the
 * symmetrised gradient. As in BART, each row of ℰv has its own norm. Immutable.
 */
public final class GeneralisedVariation extends DifferenceNorms.Source
    implements SplitPrior, Rehearsable {
  private final double lambda;
  private final Axis[] axes;
  private final int jointAxes;
  private final double[] alpha;

  /** One for each axis, or none. */
  private final double[] scales;

  GeneralisedVariation(double lambda, Axis[] axes) {
    this(lambda, Axis.fromMask(Axis.mask(axes)), 0, new double[] {1, Math.sqrt(3)}, new double[0]);
  }

  private GeneralisedVariation(
      double lambda, Axis[] axes, int jointAxes, double[] alpha, double[] scales) {
    if (axes.length == 0) {
      throw new IllegalArgumentException("the generalised variation has no axes to act along");
    }
    if (scales.length != 0 && scales.length != axes.length) {
      throw new IllegalArgumentException(
          "the generalised variation has %d axes, but %d scales"
              .formatted(axes.length, scales.length));
    }
    this.lambda = lambda;
    this.axes = axes;
    this.jointAxes = jointAxes;
    this.alpha = alpha;
    this.scales = scales;
  }

  /** Returns this term with other weights than α₁ = 1 and α₀ = √3. */
  public GeneralisedVariation alpha(double first, double second) {
    double[] weights = {Priors.checkWeight(first), Priors.checkWeight(second)};
    return new GeneralisedVariation(lambda, axes, jointAxes, weights, scales);
  }

  /** Returns this term with a factor on the differences along each of its axes, in their order. */
  public GeneralisedVariation scales(double... factors) {
    double[] checked = Arrays.stream(factors).map(Priors::checkWeight).toArray();
    return new GeneralisedVariation(lambda, axes, jointAxes, alpha, checked);
  }

  /** Returns this term with each norm taken along these axes too, such as the echoes. */
  public GeneralisedVariation jointly(Axis... newAxes) {
    return new GeneralisedVariation(lambda, axes, Axis.mask(newAxes), alpha, scales);
  }

  @Override
  public List<Part> parts(ComplexArray example) {
    return DifferenceRows.parts(describe(example.shape().sizes()), example);
  }

  /** Along an axis of size 1 the field would stay zero, so it has no component there. */
  @Override
  protected DifferenceNorms describe(long[] sizes) {
    int[] used = IntStream.range(0, axes.length).filter(i -> sizes[axes[i].index()] > 1).toArray();
    return DifferenceNorms.generalisedVariation(
        Arrays.stream(used).map(i -> axes[i].index()).toArray(),
        Arrays.stream(used).mapToDouble(i -> scales.length == 0 ? 1 : scales[i]).toArray(),
        lambda * alpha[0],
        lambda * alpha[1],
        jointAxes);
  }

  @Override
  public String toString() {
    return "total generalised variation";
  }
}
