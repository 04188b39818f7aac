package io.github.bartj.prior;

import io.github.bartj.array.Axis;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Shape;
import io.github.bartj.internal.memory.Workspace;
import io.github.bartj.linop.LinearOperator;
import io.github.bartj.linop.Operators;
import java.util.ArrayList;
import java.util.List;

/**
 * A {@link StackedPrior} in which some term has a transform. The further unknowns of its terms
 * follow the whole stack, in the order of the terms.
 */
record StackedSplits(Axis axis, List<Prior> terms) implements SplitPrior {
  @Override
  public List<Part> parts(ComplexArray example) {
    Shape stack = example.shape();
    StackedPrior.requireOneEach(stack, axis, terms);
    long size = stack.without(axis).elements();
    try (Workspace owner = new Workspace()) {
      List<List<Part>> own = new ArrayList<>();
      long[] ends = new long[terms.size() + 1];
      ends[0] = stack.elements();
      for (int i = 0; i < terms.size(); i++) {
        own.add(partsOf(terms.get(i), example.slice(axis, i)));
        ends[i + 1] = ends[i];
        for (Part part : own.get(i)) {
          ends[i + 1] =
              Math.max(
                  ends[i + 1],
                  ends[i] + owner.own(part).transform().inputShape().elements() - size);
        }
      }
      Shape all = Shape.of(ends[terms.size()]);
      List<Part> parts = new ArrayList<>();
      for (int i = 0; i < terms.size(); i++) {
        for (Part part : own.get(i)) {
          LinearOperator pick = Operators.range(stack, axis, i, i + 1);
          if (part.transform().inputShape().elements() > size) {
            pick =
                Operators.stack(
                    Axis.READ,
                    fromVector(pick, all),
                    Operators.range(all, Axis.READ, ends[i], ends[i + 1]));
          }
          parts.add(owner.own(new Part(part.transform().after(pick), part.proximal())));
        }
      }
      var _ = owner.handOver();
      return parts;
    }
  }

  @Override
  public String toString() {
    return "a stack of priors, one of them on a transform,";
  }

  private static List<Part> partsOf(Prior term, ComplexArray example) {
    if (term instanceof SplitPrior split) {
      return split.parts(example);
    }
    Proximal proximal = term.plan(example);
    return List.of(new Part(Operators.identity(example.shape()), proximal));
  }

  /** The same operator from the start of the vector of all unknowns, to a vector. */
  private static LinearOperator fromVector(LinearOperator pick, Shape all) {
    Shape stack = pick.inputShape();
    return Operators.reshape(pick.outputShape(), Shape.of(pick.outputShape().elements()))
        .after(pick)
        .after(Operators.reshape(Shape.of(stack.elements()), stack))
        .after(Operators.range(all, Axis.READ, 0, stack.elements()));
  }
}
