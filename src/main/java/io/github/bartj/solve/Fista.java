package io.github.bartj.solve;

import io.github.bartj.array.ComplexArray;
import io.github.bartj.internal.memory.Workspace;
import io.github.bartj.linop.LinearOperator;
import io.github.bartj.prior.Prior;
import io.github.bartj.prior.Priors;

/**
 * Minimises ½‖A x - y‖² + g(x) by the accelerated proximal gradient method of Beck and Teboulle. L
 * is ‖A‖². The residual is the gradient of the first term, which does not vanish at the minimum.
 */
public final class Fista extends SteppedSolver<Fista> {
  private Prior prior = Priors.l2(0);

  private Fista(LinearOperator operator, ComplexArray data) {
    super(operator, data);
  }

  /** Returns a solver for the operator A and the data y, with g = 0. */
  public static Fista of(LinearOperator operator, ComplexArray data) {
    return new Fista(operator, data);
  }

  /** Sets g, which must have a proximal map. */
  public Fista prior(Prior term) {
    prior = term;
    return this;
  }

  @Override
  Method method(ComplexArray target, Workspace owner) {
    return new ProximalGradient(this, prior, true, target, owner);
  }
}
