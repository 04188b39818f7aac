package io.github.bartj.newton;

import io.github.bartj.array.ComplexArray;
import io.github.bartj.internal.kernel.Sweep;
import io.github.bartj.internal.memory.Workspace;
import io.github.bartj.internal.provider.Kernels;

/** The inner problem with the penalty ‖x − x₀‖², by conjugate gradients from zero. */
public final class ConjugateSteps implements InnerSolver {
  /**
   * When the iterations end.
   *
   * @param tolerance the fraction of the first residual that is small enough
   * @param squared whether the residual must fall to the square of that instead, as in the first
   *     implementation of NLINV
   */
  public record Rule(int iterations, double tolerance, boolean squared) {
    /** NLINV's. */
    public static final Rule USUAL = new Rule(100, 0.1, false);

    /** Plans the solver for unknowns like the example, in memory that the workspace owns. */
    public InnerSolver plan(Linearisation problem, ComplexArray example, Workspace owner) {
      return new ConjugateSteps(this, problem, example, owner);
    }
  }

  private final Rule rule;
  private final Linearisation problem;
  private final Sweep sweep;
  private final ComplexArray direction;
  private final ComplexArray product;

  private ConjugateSteps(Rule rule, Linearisation problem, ComplexArray example, Workspace owner) {
    this.rule = rule;
    this.problem = problem;
    sweep = owner.own(Kernels.sweep(example));
    direction = owner.own(example.like(example.shape()));
    product = owner.own(example.like(example.shape()));
  }

  @Override
  public int solve(int step, double alpha, ComplexArray offset, ComplexArray descent) {
    Runnable system =
        () -> {
          problem.normal(direction, product);
          sweep.add(product, alpha, direction);
        };
    ConjugateDirections steps =
        new ConjugateDirections(sweep, offset, descent, direction, product, system);
    sweep.add(descent, -alpha, offset);
    double enough = rule.tolerance() * steps.restart(0);
    int taken = steps.solve(rule.iterations(), rule.squared() ? enough * enough : enough);
    return Double.isFinite(steps.residualNorm()) ? taken : -1;
  }
}
