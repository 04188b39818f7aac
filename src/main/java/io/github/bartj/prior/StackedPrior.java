package io.github.bartj.prior;

import io.github.bartj.array.Axis;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Shape;
import io.github.bartj.internal.memory.Rehearsable;
import java.util.ArrayList;
import java.util.List;

/** The term Σ gᵢ(xᵢ), where xᵢ is the slice i along an axis and each gᵢ has a proximal map. */
class StackedPrior implements Prior {
  private final Axis axis;
  private final List<Prior> terms;

  /** A stack without any code of a user's. */
  private static final class Own extends StackedPrior implements Rehearsable {
    Own(Axis axis, List<Prior> terms) {
      super(axis, terms);
    }
  }

  private StackedPrior(Axis axis, List<Prior> terms) {
    this.axis = axis;
    this.terms = terms;
  }

  static Prior of(Axis axis, List<Prior> terms) {
    if (terms.stream().anyMatch(SplitPrior.class::isInstance)) {
      return new StackedSplits(axis, terms);
    }
    return terms.stream().allMatch(Rehearsable.class::isInstance)
        ? new Own(axis, terms)
        : new StackedPrior(axis, terms);
  }

  static void requireOneEach(Shape shape, Axis axis, List<Prior> terms) {
    if (shape.size(axis) != terms.size()) {
      throw new IllegalArgumentException(
          "the stack has "
              + terms.size()
              + " priors, but the unknown ("
              + shape
              + ") has size "
              + shape.size(axis)
              + " along "
              + axis.describe());
    }
  }

  @Override
  public boolean separatesAlong(Axis other) {
    return other != axis && terms.stream().allMatch(term -> term.separatesAlong(other));
  }

  @Override
  public Proximal plan(ComplexArray example) {
    requireOneEach(example.shape(), axis, terms);
    Components components = new Components(example);
    try {
      components.plan(example);
      return components;
    } catch (RuntimeException | Error e) {
      components.close();
      throw e;
    }
  }

  private final class Components extends InPlaceProximal {
    private final List<Proximal> maps = new ArrayList<>();

    Components(ComplexArray example) {
      super(example.shape(), example.device());
    }

    void plan(ComplexArray example) {
      terms.forEach(term -> maps.add(workspace.own(term.plan(example.slice(axis, 0)))));
    }

    @Override
    void update(ComplexArray x, double step) {
      for (int i = 0; i < maps.size(); i++) {
        // As from a solver, a user's map gets a contiguous array.
        try (ComplexArray component = x.slice(axis, i).contiguous()) {
          maps.get(i).apply(component, component, step);
          if (!x.slice(axis, i).isContiguous()) {
            x.slice(axis, i).copyFrom(component);
          }
        }
      }
    }
  }
}
