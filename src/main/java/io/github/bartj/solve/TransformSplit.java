package io.github.bartj.solve;

import io.github.bartj.array.ComplexArray;
import io.github.bartj.internal.kernel.Sweep;
import io.github.bartj.internal.memory.Workspace;
import io.github.bartj.prior.SplitPrior.Part;

/** The split of a term with any operator G. */
final class TransformSplit implements Split {
  private final Part part;
  private final Sweep sweep;
  private final ComplexArray state;
  private final ComplexArray work;
  private final ComplexArray back;

  TransformSplit(Part part, ComplexArray example, Sweep sweep, Workspace owner) {
    this.part = part;
    this.sweep = sweep;
    state = owner.own(example.like(part.transform().outputShape())).fill(0, 0);
    work = owner.own(example.like(state.shape()));
    back = owner.own(example.like(part.transform().inputShape()));
  }

  @Override
  public void advance(ComplexArray x, Rule rule, ComplexArray out) {
    sweep.flush();
    sweep.add(state, rule.gain(), part.transform().apply(x, work)).flush();
    part.proximal().apply(state, work, rule.step());
    sweep.add(state, -rule.removed(), work);
    // The state has lost a part of z by now, which this makes up for.
    sweep.set(work, rule.pullOfZ() + rule.pullOfV() * rule.removed(), work);
    sweep.add(work, rule.pullOfV(), state).flush();
    sweep.add(out, 1, part.transform().applyAdjoint(work, back));
  }

  @Override
  public void addNormal(ComplexArray x, double weight, ComplexArray out) {
    sweep.flush();
    sweep.add(out, weight, part.transform().applyNormal(x, back));
  }
}
