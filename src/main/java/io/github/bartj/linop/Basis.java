package io.github.bartj.linop;

import io.github.bartj.array.ArrayMath;
import io.github.bartj.array.Axis;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Shape;
import io.github.bartj.internal.memory.Workspace;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Moves a temporal basis from before a Fourier transform to after it. The two commute, and the
 * transform then works on a few coefficients instead of on every echo.
 */
final class Basis {
  /** Below this many echoes for each coefficient, the fused normal map of the echoes is faster. */
  private static final int WORTHWHILE = 4;

  private final Multiply product;
  private final Shape coefficients;
  private final Shape echoes;

  private Basis(Multiply product) {
    this.product = product;
    coefficients = product.inputShape().without(product.outputShape().axes());
    echoes = product.outputShape().without(product.inputShape().axes());
  }

  /**
   * Rewrites the stages if the one at the position is a transform that follows a basis, directly or
   * with coil maps between them. The workspace gets the new stages.
   */
  static void moveBehind(List<LinearOperator> stages, int position, Workspace parts) {
    Sandwich sandwich = Sandwich.around(stages, position);
    if (sandwich.from() == 0 || !(stages.get(sandwich.from() - 1) instanceof Multiply product)) {
      return;
    }
    Basis basis = new Basis(product);
    if (basis.isWorthMoving() && basis.commutesWith(sandwich)) {
      List<LinearOperator> replaced = stages.subList(sandwich.from() - 1, sandwich.to());
      replaced.clear();
      basis.appendCommuted(sandwich, replaced, parts);
    }
  }

  /** The stage that follows a sandwich, if it turns its coefficients into echoes as SENSE would. */
  static @Nullable Multiply behind(Sandwich sandwich, List<LinearOperator> stages) {
    if (sandwich.weights() != null
        || sandwich.to() == stages.size()
        || !(stages.get(sandwich.to()) instanceof Multiply next)) {
      return null;
    }
    Shape factor = next.factor.shape();
    Shape in = next.inputShape();
    boolean expands =
        factor.size(Axis.COEFFICIENT) > 1
            && factor.size(Axis.COEFFICIENT)
                == sandwich.transform().inputShape().size(Axis.COEFFICIENT)
            && sandwich.transform().inputShape().size(Axis.ECHO) == 1
            && next.outputShape()
                .equals(in.without(Axis.COEFFICIENT).with(Axis.ECHO, factor.size(Axis.ECHO)));
    return expands ? next : null;
  }

  private boolean isWorthMoving() {
    return coefficients.elements() > 1 && echoes.elements() >= WORTHWHILE * coefficients.elements();
  }

  private boolean commutesWith(Sandwich sandwich) {
    Shape own = coefficients.broadcast(echoes);
    Multiply maps = sandwich.maps();
    boolean free =
        own.only(Axis.spatial()).elements() * own.only(Axis.COIL, Axis.MAPS).elements() == 1
            && product.factor.shape().without(own.axes()).elements() == 1
            && sandwich.transform().outputShape().only(coefficients.axes()).elements() == 1
            && (maps == null || maps.factor.shape().only(own.axes()).elements() == 1);
    return free && (sandwich.transform() instanceof Nufft || sandwich.isSpatialFft());
  }

  private void appendCommuted(Sandwich sandwich, List<LinearOperator> stages, Workspace parts) {
    Multiply maps = sandwich.maps();
    if (maps != null) {
      stages.add(
          parts.own(
              new Multiply(
                  maps.factor, reduced(maps.inputShape()), reduced(maps.outputShape()), false)));
    }
    Shape image = reduced(sandwich.transform().inputShape());
    stages.add(
        parts.own(
            sandwich.transform() instanceof Nufft nufft
                ? Nufft.of(nufft.trajectory, image, nufft.policy)
                : ((Fourier) sandwich.transform()).forShape(image)));
    Multiply weights = sandwich.weights();
    try (ComplexArray factor =
        weights == null
            ? product.factor.share()
            : ArrayMath.multiply(product.factor, weights.factor)) {
      stages.add(
          parts.own(
              new Multiply(
                  factor,
                  stages.getLast().outputShape(),
                  sandwich.transform().outputShape(),
                  false)));
    }
  }

  private Shape reduced(Shape shape) {
    return shape.without(echoes.axes()).broadcast(coefficients);
  }
}
