package io.github.bartj.solve;

import io.github.bartj.array.ComplexArray;
import io.github.bartj.internal.kernel.Sweep;
import io.github.bartj.internal.memory.Workspace;
import io.github.bartj.prior.Proximal;

/** The split of a term that has a proximal map, so that G is the identity. */
final class ProximalSplit implements Split {
  private final Proximal proximal;
  private final Sweep sweep;
  private final ComplexArray state;
  private final ComplexArray shrunk;

  ProximalSplit(Proximal proximal, ComplexArray example, Sweep sweep, Workspace owner) {
    this.proximal = proximal;
    this.sweep = sweep;
    state = owner.own(example.like(example.shape())).fill(0, 0);
    shrunk = owner.own(example.like(example.shape()));
  }

  @Override
  public void advance(ComplexArray x, Rule rule, ComplexArray out) {
    sweep.add(state, rule.gain(), x).flush();
    proximal.apply(state, shrunk, rule.step());
    sweep.add(out, rule.pullOfV(), state).add(out, rule.pullOfZ(), shrunk);
    sweep.add(state, -rule.removed(), shrunk);
  }

  @Override
  public void addNormal(ComplexArray x, double weight, ComplexArray out) {
    sweep.add(out, weight, x);
  }
}
