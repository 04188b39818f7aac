package io.github.bartj.solve;

import io.github.bartj.array.ComplexArray;
import io.github.bartj.internal.kernel.Sweep;
import io.github.bartj.internal.memory.Workspace;
import io.github.bartj.linop.LinearOperator;
import io.github.bartj.prior.Prior;
import io.github.bartj.prior.Proximal;
import io.github.bartj.prior.SplitPrior;
import io.github.bartj.solve.Splits.Unknowns;
import java.util.List;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Minimises ½‖A x - y‖² + Σ f(G x) by the primal-dual method of Chambolle and Pock. The step is the
 * product σ τ of the dual and the primal one, and L is the largest eigenvalue of AᴴA + Σ GᴴG. The
 * first prior acts on x directly if it has a proximal map, and is then not in that sum. The
 * residual is the change of x, divided by τ.
 */
public final class PrimalDual extends SteppedSolver<PrimalDual> {
  private List<Prior> priors = List.of();
  private double balance = 1;

  private PrimalDual(LinearOperator operator, ComplexArray data) {
    super(operator, data);
  }

  /** Returns a solver for the operator A and the data y, with no prior. */
  public static PrimalDual of(LinearOperator operator, ComplexArray data) {
    return new PrimalDual(operator, data);
  }

  /** Sets the terms that are added to the data's. */
  public PrimalDual prior(Prior... terms) {
    priors = List.of(terms);
    return this;
  }

  /** Multiplies σ by this factor and divides τ by it; by default they are equal. */
  public PrimalDual balance(double factor) {
    balance = requirePositive(factor, "the balance of the steps");
    return this;
  }

  @Override
  Method method(ComplexArray target, Workspace owner) {
    boolean direct = !priors.isEmpty() && !(priors.getFirst() instanceof SplitPrior);
    Splits splits = new Splits(priors.subList(direct ? 1 : 0, priors.size()), target, owner);
    return new Run(
        target, splits, direct ? owner.own(priors.getFirst().plan(target)) : null, owner);
  }

  private final class Run implements Method {
    private final ComplexArray target;
    private final Splits splits;
    private final @Nullable Proximal proximal;
    private final Unknowns ahead;
    private final double step;
    private final double sigma;
    private final double tau;
    private final Split.Rule rule;

    /** Aᴴ times the data's dual variable, which is all that is needed of it. */
    private final ComplexArray dual;

    /** Room to check a step that is not known to be stable. */
    private final @Nullable Unknowns probe;

    private Unknowns x;
    private Unknowns next;

    Run(ComplexArray target, Splits splits, @Nullable Proximal proximal, Workspace owner) {
      this.target = target;
      this.splits = splits;
      this.proximal = proximal;
      next = splits.unknowns();
      // Most terms bound their dual variables, so that a long step may do no harm.
      Choice choice = stepFor(system(1), _ -> Double.NaN, next.all());
      step = choice.size();
      probe = choice.proven() ? null : splits.unknowns();
      sigma = Math.sqrt(step) * balance;
      tau = Math.sqrt(step) / balance;
      // The state is the dual variable over σ.
      rule = new Split.Rule(1, 1 / sigma, 1, -step, step);
      x = splits.unknowns();
      ahead = splits.unknowns();
      ahead.image().copyFrom(initialise(x.image()));
      dual = owner.own(target.like(shape)).fill(0, 0);
    }

    @Override
    public double advance() {
      Sweep sweep = splits.sweep;
      operator.applyNormal(ahead.image(), next.image());
      double share = sigma / (1 + sigma);
      sweep.set(dual, 1 - share, dual).add(dual, share, next.image()).add(dual, -share, target);
      sweep.set(next.all(), 1, x.all()).add(next.image(), -tau, dual);
      splits.advance(ahead, rule, next);
      if (proximal != null) {
        sweep.flush();
        proximal.apply(next.image(), next.image(), tau);
      }
      Unknowns change = x;
      x = next;
      next = change;
      sweep.set(change.all(), -1, change.all()).add(change.all(), 1, x.all());
      sweep.set(ahead.all(), 1, x.all()).add(ahead.all(), 1, change.all());
      return Math.sqrt(sweep.dot(change.all(), change.all())) / tau;
    }

    @Override
    public ComplexArray estimate() {
      return x.image();
    }

    /** Between iterations, {@link #next} holds the last change. */
    @Override
    public void requireStable() {
      if (probe != null) {
        // The data's dual variable is damped by σ, which lets that term take a longer step.
        double damping = 1 + sigma / 2;
        new Stability(system(damping), damping * 4 / 3)
            .require(step, next.all(), x.all(), probe.all());
      }
    }

    /** AᴴA + weight Σ GᴴG. */
    private BiConsumer<ComplexArray, ComplexArray> system(double weight) {
      return (in, out) -> {
        splits.normal(operator, weight, splits.within(in), splits.within(out));
        splits.sweep.flush();
      };
    }
  }
}
