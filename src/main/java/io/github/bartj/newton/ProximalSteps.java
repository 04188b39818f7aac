package io.github.bartj.newton;

import io.github.bartj.array.ArrayMath;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Shape;
import io.github.bartj.internal.kernel.Sweep;
import io.github.bartj.internal.memory.Workspace;
import io.github.bartj.internal.parallel.Cancellation;
import io.github.bartj.internal.provider.Kernels;
import io.github.bartj.prior.Prior;
import io.github.bartj.prior.Proximal;
import org.jspecify.annotations.Nullable;

/**
 * The inner problem with bounds and a prior on the parameter maps, and ‖ĉ‖² on the coils, by FISTA
 * from the present estimate, as BART's {@code moba} solves it.
 */
public final class ProximalSteps implements InnerSolver {
  private static final int POWER_ITERATIONS = 20;
  private static final int FIRST_ITERATIONS = 10;

  /** Writes the start of one step's power iteration. */
  public interface Noise {
    void fill(int step, ComplexArray maps, ComplexArray coefficients);
  }

  /**
   * The settings.
   *
   * @param maps the shape of the unknown maps
   * @param prior their penalty; absent for their squared norm
   * @param iterations the most in one step; the first step takes 10, and each next twice as many
   * @param tolerance the relative residual, over α, that is small enough
   * @param length the step's length, times the largest eigenvalue
   */
  public record Rule(
      Shape maps,
      @Nullable Prior prior,
      int iterations,
      double tolerance,
      double length,
      Noise noise)
      implements Inversion.Inner {
    @Override
    public InnerSolver plan(JointModel model, ComplexArray example, Workspace owner) {
      return new ProximalSteps(this, model, example, owner);
    }
  }

  private final Rule rule;
  private final JointModel model;
  private final Sweep sweep;
  private final ComplexArray previous;
  private final ComplexArray residual;

  private ProximalSteps(Rule rule, JointModel model, ComplexArray example, Workspace owner) {
    this.rule = rule;
    this.model = model;
    sweep = owner.own(Kernels.sweep(example));
    previous = owner.own(example.like(example.shape()));
    residual = owner.own(example.like(example.shape()));
  }

  @Override
  public int solve(int step, double alpha, ComplexArray x, ComplexArray rightSide) {
    model.normal(x, residual);
    double size = Math.sqrt(sweep.add(rightSide, 1, residual).dot(rightSide, rightSide));
    double length = rule.length() / (alpha + largestEigenvalue(step));
    int most = (int) Math.min(rule.iterations(), FIRST_ITERATIONS * Math.pow(2, step));
    ComplexArray unknowns = model.imagePart(x);
    ComplexArray maps = unknowns.reshape(rule.maps());
    previous.copyFrom(x);
    int done = 0;
    // A new plan begins its cycle of shifts anew, as BART's does in each step.
    try (Proximal shrinkage = rule.prior() == null ? null : rule.prior().plan(maps)) {
      for (double momentum = 1; done < most; done++) {
        Cancellation.check("the solver");
        if (shrinkage != null) {
          shrinkage.apply(maps, maps, alpha * length);
        }
        model.imageModel().bound(unknowns);
        double next = (1 + Math.sqrt(1 + 4 * momentum * momentum)) / 2;
        extrapolate(x, (momentum - 1) / next);
        momentum = next;
        double misfit = residual(x, rightSide, alpha);
        if (!Double.isFinite(misfit)) {
          return -1;
        }
        if (misfit < rule.tolerance() * alpha * size) {
          break;
        }
        sweep.add(x, -length, residual).flush();
        model.imageModel().bound(unknowns);
      }
    }
    model.imageModel().bound(unknowns);
    return done;
  }

  private void extrapolate(ComplexArray x, double weight) {
    sweep.set(residual, 1, x).add(residual, -1, previous).set(previous, 1, x);
    sweep.add(x, weight, residual).flush();
  }

  /** Leaves the gradient of the smooth terms in the residual, and returns its norm. */
  private double residual(ComplexArray x, ComplexArray rightSide, double alpha) {
    model.normal(x, residual);
    if (rule.prior() == null) {
      sweep.add(residual, alpha, x);
    } else {
      ComplexArray coils = model.coilPart(residual);
      ArrayMath.combine(coils, 1, coils, alpha, model.coilPart(x));
    }
    return Math.sqrt(sweep.add(residual, -1, rightSide).dot(residual, residual));
  }

  private double largestEigenvalue(int step) {
    residual.fill(0, 0);
    rule.noise()
        .fill(step, model.imagePart(residual).reshape(rule.maps()), model.coilPart(residual));
    double norm = Math.sqrt(sweep.dot(residual, residual));
    for (int i = 0; i < POWER_ITERATIONS && norm > 0; i++) {
      Cancellation.check("the solver");
      sweep.set(previous, 1 / norm, residual).flush();
      model.normal(previous, residual);
      norm = Math.sqrt(sweep.dot(residual, residual));
    }
    return norm;
  }
}
