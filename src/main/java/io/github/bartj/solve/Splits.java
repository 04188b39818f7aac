package io.github.bartj.solve;

import io.github.bartj.array.Axis;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Shape;
import io.github.bartj.internal.kernel.DifferenceNorms;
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
import org.jspecify.annotations.Nullable;

/** The splits of all the priors of one run, and the unknowns that they act on. */
final class Splits {
  /** The unknowns: the image, and after it any further ones that a prior minimises over. */
  record Unknowns(ComplexArray all, ComplexArray image, @Nullable ComplexArray further) {}

  final Sweep sweep;

  private final ComplexArray example;
  private final Workspace owner;
  private final List<Split> onImage = new ArrayList<>();
  private final List<Split> onAll = new ArrayList<>();
  private long elements;

  Splits(List<Prior> priors, ComplexArray example, Workspace owner) {
    this.example = example;
    this.owner = owner;
    sweep = owner.own(Kernels.sweep(example));
    elements = example.shape().elements();
    for (Prior prior : priors) {
      if (prior instanceof TotalVariation variation
          && sweep instanceof Sweep.Fused fused
          && Squares.areSafe(variation.lambda())
          && example.shape().only(variation.jointAxes()).elements() == 1) {
        onImage.add(new VariationSplit(variation, example, fused, owner));
      } else if (prior instanceof SplitPrior split) {
        if (!addFused(split)) {
          addParts(split, priors.stream().filter(SplitPrior.class::isInstance).count() == 1);
        }
      } else {
        onImage.add(new ProximalSplit(owner.own(prior.plan(example)), example, sweep, owner));
      }
    }
  }

  /** Returns new unknowns, all zero. */
  Unknowns unknowns() {
    Shape whole = onAll.isEmpty() ? example.shape() : Shape.of(elements);
    return within(owner.own(example.like(whole)).fill(0, 0));
  }

  Unknowns within(ComplexArray all) {
    Shape image = example.shape();
    return onAll.isEmpty()
        ? new Unknowns(all, all, null)
        : new Unknowns(
            all,
            all.range(Axis.READ, 0, image.elements()).reshape(image),
            all.range(Axis.READ, image.elements(), elements));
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
    if (out.further() != null) {
      out.further().fill(0, 0);
    }
  }

  /** Returns false if the prior has no fused form for these unknowns. */
  private boolean addFused(SplitPrior prior) {
    if (!(prior instanceof DifferenceNorms.Source source && sweep instanceof Sweep.Fused fused)) {
      return false;
    }
    DifferenceNorms norms = DifferenceNorms.of(source, example.shape().sizes());
    if (norms.components() == 1
        || example.shape().only(Axis.fromMask(norms.jointAxes())).elements() > 1
        || !norms.norms().stream().allMatch(norm -> Squares.areSafe(norm.weight()))) {
      return false;
    }
    onAll.add(new DifferenceSplit(norms, example, elements, fused, owner));
    elements += (norms.components() - 1) * example.shape().elements();
    return true;
  }

  /** A prior that is {@code alone} in having a transform can work on all the unknowns in place. */
  private void addParts(SplitPrior prior, boolean alone) {
    List<SplitPrior.Part> parts = prior.parts(example);
    parts.forEach(owner::own);
    Shape image = example.shape();
    Shape extended = image;
    List<Split> withUnknowns = new ArrayList<>();
    for (SplitPrior.Part part : parts) {
      Shape domain = part.transform().inputShape();
      if (domain.rank() > 1 || domain.elements() <= image.elements()) {
        image.require(domain, "the input of the prior's transform");
        onImage.add(new TransformSplit(part, example, sweep, owner));
      } else {
        extended = domain;
        withUnknowns.add(new TransformSplit(part, example, sweep, owner));
      }
    }
    if (alone) {
      onAll.addAll(withUnknowns);
    } else if (!withUnknowns.isEmpty()) {
      onAll.add(new GatheredSplit(withUnknowns, extended, example, elements, sweep, owner));
    }
    elements += extended.elements() - image.elements();
  }
}
