package io.github.bartj.linop;

import io.github.bartj.array.ArrayMath;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Shape;
import io.github.bartj.internal.memory.Workspace;
import java.util.ArrayList;
import java.util.List;

/**
 * Rewrites a composition. It gathers real factors, merges neighbouring products, moves a basis
 * behind its transform, replaces products around a transform by a SENSE operator, and finds the
 * shortest way to the normal map.
 */
final class Planner {
  private final Workspace parts;
  private final List<LinearOperator> stages = new ArrayList<>();
  private double gain = 1;

  private Planner(Workspace parts) {
    this.parts = parts;
  }

  /** The operands apply in order, and stay open for as long as the result. */
  static Pipeline plan(List<LinearOperator> operands) {
    try (Workspace parts = new Workspace()) {
      Planner planner = new Planner(parts);
      operands.forEach(planner::append);
      if (planner.stages.isEmpty()) {
        planner.stages.add(parts.own(Operators.identity(operands.getFirst().inputShape())));
      }
      for (int i = 0; i < planner.stages.size(); i++) {
        Basis.moveBehind(planner.stages, i, parts);
      }
      planner.fuse();
      return planner.finish();
    }
  }

  private void append(LinearOperator next) {
    if (next instanceof Scale scale && scale.factor.imaginary() == 0) {
      gain *= scale.factor.real();
    } else if (next instanceof Multiply second
        && !stages.isEmpty()
        && stages.getLast() instanceof Multiply first
        && merge(first, second)) {
      stages.removeLast();
      try (ComplexArray both = ArrayMath.multiply(first.factor, second.factor)) {
        append(parts.own(new Multiply(both, first.inputShape(), second.outputShape(), false)));
      }
    } else {
      stages.add(next);
    }
  }

  /** One product replaces two if neither's sum is disturbed and no large array has to be made. */
  private static boolean merge(Multiply first, Multiply second) {
    if (first.isDiagonal() == second.isDiagonal()) {
      return first.isDiagonal();
    }
    Shape general = (first.isDiagonal() ? second : first).factor.shape();
    return first.factor.shape().broadcast(second.factor.shape()).equals(general);
  }

  private void fuse() {
    for (int i = 0; i < stages.size(); i++) {
      Sandwich sandwich = Sandwich.around(stages, i);
      Multiply basis = Basis.behind(sandwich, stages);
      LinearOperator fused = sandwich.fused(basis);
      if (fused != null) {
        stages.subList(sandwich.from(), sandwich.to() + (basis == null ? 0 : 1)).clear();
        stages.add(sandwich.from(), parts.own(fused));
        i = sandwich.from();
      }
    }
  }

  /** Isometries at the end cancel against their adjoints. */
  private Pipeline finish() {
    int last = stages.size() - 1;
    while (last > 0 && stages.get(last).isIsometry()) {
      last--;
    }
    if (last > 0) {
      Sandwich sandwich = Sandwich.around(stages.subList(0, last + 1), last - 1);
      LinearOperator equivalent = sandwich.withSameNormal();
      if (equivalent != null) {
        return new Pipeline(stages, gain, sandwich.from(), parts.own(equivalent), parts);
      }
    }
    return new Pipeline(stages, gain, last, stages.get(last), parts);
  }
}
