package io.github.bartj.prior;

import io.github.bartj.array.ArrayMath;
import io.github.bartj.array.Axis;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Shape;
import io.github.bartj.internal.kernel.JointThreshold;
import io.github.bartj.internal.memory.Rehearsable;
import io.github.bartj.internal.memory.View;
import io.github.bartj.internal.provider.Kernels;

/** The term λ ‖x‖₁, the sum of the magnitudes. Immutable. */
public final class L1Prior implements Prior, Rehearsable {
  private final double lambda;
  private final int jointAxes;

  L1Prior(double lambda, int jointAxes) {
    this.lambda = lambda;
    this.jointAxes = jointAxes;
  }

  /** Returns this term with the Euclidean norm along these axes in place of the magnitude. */
  public L1Prior jointly(Axis... axes) {
    return new L1Prior(lambda, Axis.mask(axes));
  }

  @Override
  public boolean separatesAlong(Axis axis) {
    return (jointAxes & Axis.mask(axis)) == 0;
  }

  @Override
  public Proximal plan(ComplexArray example) {
    Shape groups = example.shape().without(Axis.fromMask(jointAxes));
    if (groups.equals(example.shape())) {
      return (in, out, step) -> ArrayMath.softThreshold(out, in, lambda * step);
    }
    return new InPlaceProximal(example.shape(), example.device()) {
      private final View norms = View.of(workspace.own(example.like(groups)));
      private final View factors = View.of(workspace.own(example.like(groups)));

      @Override
      double normWeight() {
        return lambda;
      }

      @Override
      void update(ComplexArray x, double step) {
        View view = View.of(x);
        float threshold = (float) (lambda * step);
        JointThreshold.apply(Kernels.primitives(view), view, view, threshold, norms, factors);
      }
    };
  }
}
