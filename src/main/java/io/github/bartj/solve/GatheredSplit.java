package io.github.bartj.solve;

import io.github.bartj.array.Axis;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Shape;
import io.github.bartj.internal.kernel.Sweep;
import io.github.bartj.internal.memory.Workspace;
import java.util.List;

/**
 * The splits of a prior that sees the image and its own unknowns, but not those of other priors.
 */
final class GatheredSplit implements Split {
  private final List<Split> parts;
  private final Sweep sweep;
  private final long image;
  private final long first;
  private final ComplexArray gathered;
  private final ComplexArray sum;

  /** Its own unknowns begin at element {@code first}, and fill the rest of the domain. */
  GatheredSplit(
      List<Split> parts,
      Shape domain,
      ComplexArray example,
      long first,
      Sweep sweep,
      Workspace owner) {
    this.parts = parts;
    this.sweep = sweep;
    this.first = first;
    image = example.shape().elements();
    gathered = owner.own(example.like(domain));
    sum = owner.own(example.like(domain));
  }

  @Override
  public void advance(ComplexArray x, Rule rule, ComplexArray out) {
    gather(x);
    parts.forEach(part -> part.advance(gathered, rule, sum));
    scatter(out);
  }

  @Override
  public void addNormal(ComplexArray x, double weight, ComplexArray out) {
    gather(x);
    parts.forEach(part -> part.addNormal(gathered, weight, sum));
    scatter(out);
  }

  private void gather(ComplexArray x) {
    sweep.set(image(gathered), 1, image(x)).set(own(gathered, image), 1, own(x, first)).flush();
    sum.fill(0, 0);
  }

  private void scatter(ComplexArray out) {
    sweep.flush();
    sweep.add(image(out), 1, image(sum)).add(own(out, first), 1, own(sum, image)).flush();
  }

  private ComplexArray image(ComplexArray all) {
    return all.range(Axis.READ, 0, image);
  }

  private ComplexArray own(ComplexArray all, long from) {
    return all.range(Axis.READ, from, from + gathered.shape().elements() - image);
  }
}
