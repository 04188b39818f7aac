package io.github.bartj.solve;

import io.github.bartj.array.Axis;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Shape;
import io.github.bartj.internal.kernel.Squares;
import io.github.bartj.internal.kernel.Sweep;
import io.github.bartj.internal.memory.Workspace;
import io.github.bartj.internal.provider.Kernels;
import io.github.bartj.linop.LinearOperator;
import io.github.bartj.prior.Prior;
import io.github.bartj.prior.SplitPrior;
import io.github.bartj.prior.TotalVariation;
import java.util.ArrayList;
import java.util.List;

/** The splits of all the priors of one run, and the unknowns that they act on. */
final class Splits {
  /** The unknowns: the image, and after it any further ones that a prior minimises over. */
  record Unknowns(ComplexArray all, ComplexArray image) {}

  final Sweep sweep;

  private final ComplexArray example;
  private final Workspace owner;
  private final List<Split> onImage = new ArrayList<>();
  private final List<Split> onAll = new ArrayList<>();
  private Shape whole;

  Splits(List<Prior> priors, ComplexArray example, Workspace owner) {
    this.example = example;
    this.owner = owner;
    sweep = owner.own(Kernels.sweep(example));
    whole = example.shape();
    for (Prior prior : priors) {
      if (prior instanceof TotalVariation variation
          && sweep instanceof Sweep.Fused fused
          && Squares.areSafe(variation.lambda())
          && example.shape().only(variation.jointAxes()).elements() == 1) {
        onImage.add(new VariationSplit(variation, example, fused, owner));
      } else if (prior instanceof SplitPrior split) {
        addParts(split);
      } else {
        onImage.add(new ProximalSplit(owner.own(prior.plan(example)), example, sweep, owner));
      }
    }
  }

  /** Returns new unknowns, all zero. */
  Unknowns unknowns() {
    return within(owner.own(example.like(whole)).fill(0, 0));
  }

  Unknowns within(ComplexArray all) {
    Shape image = example.shape();
    return new Unknowns(
        all, onAll.isEmpty() ? all : all.range(Axis.READ, 0, image.elements()).reshape(image));
  }

  /** Sets out to the image, and its further unknowns to zero. */
  void embed(ComplexArray image, Unknowns out) {
    clearFurther(out);
    sweep.set(out.image(), 1, image);
  }

  void advance(Unknowns x, Split.Rule rule, Unknowns out) {
    for (int i = 0; i < onImage.size(); i++) {
      onImage.get(i).advance(x.image(), rule, out.image());
    }
    for (int i = 0; i < onAll.size(); i++) {
      onAll.get(i).advance(x.all(), rule, out.all());
    }
  }

  /** Sets out = AᴴA x + weight Σ GᴴG x, and may leave steps waiting. */
  void normal(LinearOperator operator, double weight, Unknowns x, Unknowns out) {
    clearFurther(out);
    operator.applyNormal(x.image(), out.image());
    for (int i = 0; i < onImage.size(); i++) {
      onImage.get(i).addNormal(x.image(), weight, out.image());
    }
    for (int i = 0; i < onAll.size(); i++) {
      onAll.get(i).addNormal(x.all(), weight, out.all());
    }
  }

  private void clearFurther(Unknowns out) {
    sweep.flush();
    if (!onAll.isEmpty()) {
      out.all().fill(0, 0);
    }
  }

  private void addParts(SplitPrior prior) {
    boolean taken = !onAll.isEmpty();
    List<SplitPrior.Part> parts = prior.parts(example);
    parts.forEach(owner::own);
    for (SplitPrior.Part part : parts) {
      Shape domain = part.transform().inputShape();
      if (domain.equals(example.shape())) {
        onImage.add(new TransformSplit(part, example, sweep, owner));
        continue;
      }
      if (domain.rank() > 1 || domain.elements() <= example.shape().elements()) {
        example.shape().require(domain, "the input of the prior's transform");
      }
      if (taken) {
        throw new IllegalArgumentException(
            "only one prior may have unknowns of its own, and " + prior + " is the second");
      }
      whole = domain;
      onAll.add(new TransformSplit(part, example, sweep, owner));
    }
  }
}
