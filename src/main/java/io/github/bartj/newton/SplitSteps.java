package io.github.bartj.newton;

import io.github.bartj.array.ArrayMath;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Shape;
import io.github.bartj.internal.kernel.Sweep;
import io.github.bartj.internal.memory.Workspace;
import io.github.bartj.internal.provider.Kernels;
import io.github.bartj.linop.LinearOperator;
import io.github.bartj.prior.Prior;
import io.github.bartj.prior.Proximal;
import java.util.ArrayList;
import java.util.List;
import java.util.function.DoubleToIntFunction;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The inner problem with the penalty Σ f(G x), by ADMM from the present estimate, as {@code moba
 * -r} solves it. Unlike {@code Admm} it splits afresh from zero, and ends on small residuals.
 */
public final class SplitSteps implements InnerSolver {
  private static final double RELAXATION = 1.6;
  private static final int CONJUGATE_STEPS = 10;
  private static final double ABSOLUTE = 1e-4;
  private static final double RELATIVE = 1e-3;

  /**
   * One f(G x), on the vector of all unknowns.
   *
   * @param transform from the image model's unknowns; absent for the identity on all unknowns
   * @param proximal plans the map of f for an array like the argument; it is applied in place
   */
  public record Term(@Nullable LinearOperator transform, Prior proximal) {}

  /**
   * The settings.
   *
   * @param budget the most conjugate gradient steps in all, for an α
   * @param tolerance their relative residual, over α, that is small enough
   * @param nominalLength the number of unknowns, with those outside the coils' band
   */
  public record Rule(
      List<Term> terms,
      double penalty,
      DoubleToIntFunction budget,
      double tolerance,
      long nominalLength)
      implements Inversion.Inner {
    @Override
    public InnerSolver plan(JointModel model, ComplexArray example, Workspace owner) {
      return new SplitSteps(this, model, example, owner);
    }
  }

  /** A term's variable z, its scaled multiplier u, and room for G x. */
  private record Split(Term term, ComplexArray z, ComplexArray u, ComplexArray room) {}

  private final Rule rule;
  private final JointModel model;
  private final List<Split> splits = new ArrayList<>();
  private final List<Proximal> proximals = new ArrayList<>();
  private final Sweep sweep;
  private final ComplexArray residual;
  private final ComplexArray direction;
  private final ComplexArray product;
  private final ComplexArray spare;
  private final Workspace owner;
  private double splitLength;

  private SplitSteps(Rule rule, JointModel model, ComplexArray example, Workspace owner) {
    this.rule = rule;
    this.model = model;
    this.owner = owner;
    sweep = owner.own(Kernels.sweep(example));
    Function<Shape, ComplexArray> room = shape -> owner.own(example.like(shape));
    residual = room.apply(example.shape());
    direction = room.apply(example.shape());
    product = room.apply(example.shape());
    spare = room.apply(example.shape());
    for (Term term : rule.terms()) {
      Shape shape = term.transform() == null ? example.shape() : term.transform().outputShape();
      splits.add(new Split(term, room.apply(shape), room.apply(shape), room.apply(shape)));
      splitLength += term.transform() == null ? rule.nominalLength() : shape.elements();
    }
  }

  @Override
  public int solve(int step, double alpha, ComplexArray x, ComplexArray target) {
    model.normal(x, product);
    ArrayMath.combine(target, 1, target, 1, product);
    if (step == 0) { // Each problem begins its cycle of shifts anew.
      proximals.forEach(Proximal::close);
      proximals.clear();
      splits.forEach(split -> proximals.add(owner.own(split.term.proximal().plan(split.z))));
    }
    for (Split split : splits) {
      split.z.fill(0, 0);
      split.u.fill(0, 0);
    }
    ConjugateDirections steps =
        new ConjugateDirections(sweep, x, residual, direction, product, this::system);
    int budget = rule.budget().applyAsInt(alpha);
    int spent = 0;
    for (int round = 0; round < budget && spent <= budget; round++) {
      residual.copyFrom(target);
      for (Split split : splits) {
        addAdjoint(
            residual,
            rule.penalty(),
            split,
            ArrayMath.combine(split.room, 1, split.z, -1, split.u));
      }
      double size = ArrayMath.norm(residual);
      steps.subtractEstimate();
      steps.restart(0);
      spent += steps.solve(CONJUGATE_STEPS, rule.tolerance() * alpha * size);
      if (!Double.isFinite(steps.residualNorm())) {
        return -1;
      }
      if (advanceSplits(x, alpha / rule.penalty())) {
        break;
      }
    }
    return spent;
  }

  private void system() {
    model.normal(direction, product);
    for (Split split : splits) {
      addAdjoint(product, rule.penalty(), split, transform(split, direction));
    }
  }

  /** Returns whether the primal and the dual residual are small. */
  private boolean advanceSplits(ComplexArray x, double threshold) {
    ComplexArray change = direction.fill(0, 0);
    ComplexArray multipliers = product.fill(0, 0);
    double primal = 0;
    double transformed = 0;
    double split = 0;
    for (int i = 0; i < splits.size(); i++) {
      Split one = splits.get(i);
      ComplexArray image = transform(one, x);
      ArrayMath.combine(one.u, 1, one.u, RELAXATION, image);
      ArrayMath.combine(one.u, 1, one.u, 1 - RELAXATION, one.z);
      addAdjoint(change, -1, one, one.z);
      proximals.get(i).apply(one.z.copyFrom(one.u), one.z, threshold);
      addAdjoint(change, 1, one, one.z);
      addAdjoint(multipliers, 1, one, ArrayMath.combine(one.u, 1, one.u, -1, one.z));
      transformed = Math.hypot(transformed, ArrayMath.norm(image));
      split = Math.hypot(split, ArrayMath.norm(one.z));
      primal = Math.hypot(primal, ArrayMath.norm(ArrayMath.combine(one.room, 1, image, -1, one.z)));
    }
    double penalty = rule.penalty();
    return primal < ABSOLUTE * Math.sqrt(2 * splitLength) + RELATIVE * Math.max(transformed, split)
        && penalty * ArrayMath.norm(change)
            < ABSOLUTE * Math.sqrt(2.0 * rule.nominalLength())
                + RELATIVE * penalty * ArrayMath.norm(multipliers);
  }

  private ComplexArray transform(Split split, ComplexArray x) {
    LinearOperator transform = split.term.transform();
    return transform == null
        ? x
        : transform.apply(model.imagePart(x).reshape(transform.inputShape()), split.room);
  }

  private void addAdjoint(ComplexArray out, double weight, Split split, ComplexArray value) {
    LinearOperator transform = split.term.transform();
    if (transform == null) {
      ArrayMath.combine(out, 1, out, weight, value);
      return;
    }
    transform.applyAdjoint(value, model.imagePart(spare).reshape(transform.inputShape()));
    ArrayMath.combine(
        model.imagePart(out), 1, model.imagePart(out), weight, model.imagePart(spare));
  }
}
