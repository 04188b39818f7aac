package io.github.bartj.solve;

import io.github.bartj.array.ComplexArray;
import io.github.bartj.linop.LinearOperator;
import io.github.bartj.prior.L2Prior;
import io.github.bartj.prior.Prior;
import io.github.bartj.prior.Priors;
import io.github.bartj.prior.SplitPrior;
import java.util.Arrays;

/** The solvers of regularised least squares, for choosing among them at run time. */
public enum Algorithm {
  /** {@link ConjugateGradient}, for l2 terms alone. */
  CONJUGATE_GRADIENT,
  /** {@link Ist}, for one term with a proximal map. */
  IST,
  /** {@link Fista}, for one term with a proximal map. */
  FISTA,
  /** {@link Admm}, for any terms. */
  ADMM,
  /** {@link PrimalDual}, for any terms. */
  PRIMAL_DUAL;

  /** Returns the first of conjugate gradients, FISTA and ADMM that takes these terms. */
  public static Algorithm suitedTo(Prior... terms) {
    if (Arrays.stream(terms).allMatch(L2Prior.class::isInstance)) {
      return CONJUGATE_GRADIENT;
    }
    return terms.length == 1 && !(terms[0] instanceof SplitPrior) ? FISTA : ADMM;
  }

  /** Returns this solver for ½‖A x - y‖² plus the terms, or throws if it does not take them. */
  public LinearSolver<?> solver(LinearOperator operator, ComplexArray data, Prior... terms) {
    return switch (this) {
      case CONJUGATE_GRADIENT -> ConjugateGradient.of(operator, data).prior(sumOfL2(terms));
      case IST -> Ist.of(operator, data).prior(single(terms));
      case FISTA -> Fista.of(operator, data).prior(single(terms));
      case ADMM -> Admm.of(operator, data).prior(terms);
      case PRIMAL_DUAL -> PrimalDual.of(operator, data).prior(terms);
    };
  }

  private static L2Prior sumOfL2(Prior[] terms) {
    if (suitedTo(terms) != CONJUGATE_GRADIENT) {
      throw new IllegalArgumentException(
          "conjugate gradients take only l2 terms: use " + suitedTo(terms));
    }
    return Priors.l2(Arrays.stream(terms).mapToDouble(term -> ((L2Prior) term).lambda()).sum());
  }

  private Prior single(Prior[] terms) {
    if (terms.length > 1) {
      throw new IllegalArgumentException(
          this + " takes one term, not " + terms.length + ": use ADMM or the primal-dual method");
    }
    return terms.length == 0 ? Priors.l2(0) : terms[0];
  }
}
