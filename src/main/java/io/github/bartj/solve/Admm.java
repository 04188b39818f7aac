package io.github.bartj.solve;

import io.github.bartj.array.ComplexArray;
import io.github.bartj.internal.kernel.Sweep;
import io.github.bartj.internal.memory.Workspace;
import io.github.bartj.linop.LinearOperator;
import io.github.bartj.newton.ConjugateDirections;
import io.github.bartj.prior.Prior;
import io.github.bartj.solve.Splits.Unknowns;
import java.util.List;

/**
 * Minimises ½‖A x - y‖² + Σ f(G x) by the alternating direction method of multipliers, over-relaxed
 * by 1.6 as in BART. Each iteration solves a system with AᴴA + ρ Σ GᴴG by conjugate gradients, to
 * 1e-3 of its right side. The residual is that of the system before those steps.
 */
public final class Admm extends LinearSolver<Admm> {
  private static final double RELAXATION = 1.6;
  private static final double INNER_TOLERANCE = 1e-3;

  /** After this many iterations the residual is computed afresh, before rounding errors add up. */
  private static final int REFRESH = 20;

  private List<Prior> priors = List.of();
  private double rho = 0.5;
  private int innerIterations = 10;
  private long innerBudget = Long.MAX_VALUE;

  private Admm(LinearOperator operator, ComplexArray data) {
    super(operator, data);
  }

  /** Returns a solver for the operator A and the data y, with no prior. */
  public static Admm of(LinearOperator operator, ComplexArray data) {
    return new Admm(operator, data);
  }

  /** Sets the terms that are added to the data's. */
  public Admm prior(Prior... terms) {
    priors = List.of(terms);
    return this;
  }

  /** Sets ρ, which changes the speed but not the minimum. The default, 0.5, suits ‖A‖ near 1. */
  public Admm penalty(double value) {
    rho = requirePositive(value, "ADMM's penalty");
    return this;
  }

  /** Sets the most conjugate gradient steps in one iteration; the default is 10. */
  public Admm innerIterations(int count) {
    innerIterations = requireCount(count, "the number of inner iterations");
    return this;
  }

  /**
   * Also ends with the iteration that takes the total of conjugate gradient steps above this. BART
   * gives its iteration count both meanings.
   */
  public Admm innerBudget(long steps) {
    innerBudget = steps;
    return this;
  }

  @Override
  Method method(ComplexArray target, Workspace owner) {
    return new Run(target, new Splits(priors, target, owner));
  }

  private final class Run implements Method {
    private final ComplexArray target;
    private final Splits splits;
    private final Unknowns x;
    private final Unknowns product;
    private final ComplexArray rightSide;
    private final ComplexArray residual;
    private final ConjugateDirections steps;
    private final Split.Rule relaxed;
    private Split.Rule rule;
    private boolean atOrigin = initial == null;
    private long spent;
    private int sinceFresh = atOrigin ? 0 : REFRESH;

    Run(ComplexArray target, Splits splits) {
      this.target = target;
      this.splits = splits;
      x = splits.unknowns();
      product = splits.unknowns();
      rightSide = splits.unknowns().all();
      residual = splits.unknowns().all();
      Unknowns direction = splits.unknowns();
      double penalty = rho;
      Runnable system = () -> splits.normal(operator, penalty, direction, product);
      steps =
          new ConjugateDirections(
              splits.sweep, x.all(), residual, direction.all(), product.all(), system);
      // With z and the scaled multiplier u = v - z, the state is u + (1 - relaxation) z.
      relaxed = new Split.Rule(RELAXATION, 1 / rho, RELAXATION, -rho, 2 * rho);
      rule = relaxed;
      if (!atOrigin) {
        initialise(x.image());
        rule = new Split.Rule(1, 1 / rho, RELAXATION, -rho, 2 * rho);
      }
    }

    @Override
    public double advance() {
      splits.embed(target, product);
      if (!atOrigin) {
        splits.advance(x, rule, product);
      }
      atOrigin = false;
      rule = relaxed;
      double size = followRightSide();
      double before = steps.restart(size);
      spent += steps.solve(innerIterations, INNER_TOLERANCE * size);
      return Double.isFinite(steps.residualNorm()) ? before : Double.NaN;
    }

    /** Makes the product the right side, updates the residual, and returns the side's norm. */
    private double followRightSide() {
      Sweep sweep = splits.sweep;
      // Nothing else has changed, so the residual needs no application of the system.
      sweep.add(rightSide, -1, product.all()).add(residual, -1, rightSide);
      double squares = sweep.set(rightSide, 1, product.all()).dot(rightSide, rightSide);
      if (sinceFresh++ == REFRESH) {
        sinceFresh = 1;
        sweep.set(residual, 1, rightSide);
        steps.subtractEstimate();
      }
      return Math.sqrt(squares);
    }

    @Override
    public ComplexArray estimate() {
      return x.image();
    }

    @Override
    public boolean isExhausted() {
      return spent > innerBudget;
    }

    @Override
    public double spentFraction() {
      return spent / (innerBudget + 1.0);
    }
  }
}
