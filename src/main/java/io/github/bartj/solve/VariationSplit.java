package io.github.bartj.solve;

import io.github.bartj.array.Axis;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.internal.kernel.Sweep;
import io.github.bartj.internal.memory.Workspace;
import io.github.bartj.prior.TotalVariation;
import java.util.Arrays;

/** The split of total variation, whose differences share their passes with the solver's updates. */
final class VariationSplit implements Split {
  private final double lambda;
  private final Axis[] axes;
  private final Sweep.Fused sweep;
  private final ComplexArray[] state;
  private final ComplexArray[] pull;

  VariationSplit(TotalVariation prior, ComplexArray example, Sweep.Fused sweep, Workspace owner) {
    this.sweep = sweep;
    lambda = prior.lambda();
    axes = example.shape().only(prior.axes()).axes();
    state = new ComplexArray[axes.length];
    pull = new ComplexArray[axes.length];
    Arrays.setAll(state, _ -> owner.own(example.like(example.shape())).fill(0, 0));
    Arrays.setAll(pull, _ -> owner.own(example.like(example.shape())));
  }

  @Override
  public void advance(ComplexArray x, Rule rule, ComplexArray out) {
    for (int i = 0; i < axes.length; i++) {
      sweep.addNeighbours(state[i], rule.gain(), x, axes[i].index(), 1);
      sweep.add(state[i], -rule.gain(), x);
    }
    rule.shrink(sweep, state, pull, lambda);
    for (int i = 0; i < axes.length; i++) {
      sweep.addNeighbours(out, 1, pull[i], axes[i].index(), -1).add(out, -1, pull[i]);
    }
  }

  @Override
  public void addNormal(ComplexArray x, double weight, ComplexArray out) {
    sweep.add(out, 2 * axes.length * weight, x);
    for (Axis axis : axes) {
      sweep.addNeighbours(out, -weight, x, axis.index(), 1);
      sweep.addNeighbours(out, -weight, x, axis.index(), -1);
    }
  }
}
