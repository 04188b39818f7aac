package io.github.bartj.prior;

import io.github.bartj.array.ComplexArray;
import io.github.bartj.linop.LinearOperator;
import java.util.List;

/** The term g(G x). */
record TransformedPrior(Prior prior, LinearOperator transform) implements SplitPrior {
  @Override
  public List<Part> parts(ComplexArray example) {
    example.shape().require(transform.inputShape(), "the input of the prior's transform");
    try (ComplexArray transformed = example.like(transform.outputShape())) {
      if (prior instanceof SplitPrior split) {
        return split.parts(transformed).stream()
            .map(part -> new Part(part.transform().after(transform.share()), part.proximal()))
            .toList();
      }
      Proximal proximal = prior.plan(transformed);
      return List.of(new Part(transform.share(), proximal));
    }
  }

  @Override
  public String toString() {
    return "a prior on a transform";
  }
}
