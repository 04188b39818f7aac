package io.github.bartj.prior;

import io.github.bartj.array.ArrayMath;
import io.github.bartj.array.Axis;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.internal.memory.Rehearsable;

/**
 * The term ½ λ ‖x‖².
 *
 * @param lambda the weight λ
 */
public record L2Prior(double lambda) implements Prior, Rehearsable {
  /** Checks that the weight is finite and not negative. */
  public L2Prior {
    Priors.checkWeight(lambda);
  }

  @Override
  public boolean separatesAlong(Axis axis) {
    return true;
  }

  @Override
  public Proximal plan(ComplexArray example) {
    return (in, out, step) -> ArrayMath.scale(out, in, 1 / (1 + step * lambda));
  }
}
