package io.github.bartj.solve;

import io.github.bartj.array.ComplexArray;
import io.github.bartj.internal.memory.Workspace;
import io.github.bartj.linop.LinearOperator;
import io.github.bartj.prior.Prior;
import io.github.bartj.prior.Priors;

/**
 * Minimises ½‖A x - y‖² + g(x) by iterative soft thresholding: gradient and proximal steps in turn.
 * L is ‖A‖². The residual is the gradient of the first term, which does not vanish at the minimum.
 */
public final class Ist extends SteppedSolver<Ist> {
  private Prior prior = Priors.l2(0);

  private Ist(LinearOperator operator, ComplexArray data) {
    super(operator, data);
  }

  /** Returns a solver for the operator A and the data y, with g = 0. */
  public static Ist of(LinearOperator operator, ComplexArray data) {
    return new Ist(operator, data);
  }

  /** Sets g, which must have a proximal map. */
  public Ist prior(Prior term) {
    prior = term;
    return this;
  }

  @Override
  Method method(ComplexArray target, Workspace owner) {
    return new ProximalGradient(this, prior, false, target, owner);
  }
}
