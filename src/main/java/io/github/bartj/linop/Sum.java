package io.github.bartj.linop;

import io.github.bartj.array.ArrayMath;
import io.github.bartj.array.ComplexArray;
import java.util.ArrayList;
import java.util.List;

/** A sum of operators. */
final class Sum extends LinearOperator {
  private final List<LinearOperator> terms = new ArrayList<>();
  private final WorkingArray forwardTerm;
  private final WorkingArray backwardTerm;

  Sum(LinearOperator first, LinearOperator second) {
    super(first.inputShape(), first.outputShape());
    second.inputShape().require(inputShape(), "the input of the added operator");
    second.outputShape().require(outputShape(), "the output of the added operator");
    for (LinearOperator operand : List.of(adopt(first), adopt(second))) {
      terms.addAll(operand instanceof Sum sum ? sum.terms : List.of(operand));
    }
    forwardTerm = own(new WorkingArray(outputShape()));
    backwardTerm =
        inputShape().equals(outputShape()) ? forwardTerm : own(new WorkingArray(inputShape()));
  }

  /** Sets out to the sum of one map of each term. */
  static void addUp(
      List<LinearOperator> terms,
      Direction direction,
      ComplexArray in,
      ComplexArray out,
      WorkingArray work) {
    terms.getFirst().run(direction, in, out);
    for (int i = 1; i < terms.size(); i++) {
      ArrayMath.combine(out, 1, out, 1, terms.get(i).run(direction, in, work.like(in)));
    }
  }

  @Override
  public String explain() {
    return super.explain() + " of" + Chain.list(terms);
  }

  @Override
  protected void forward(ComplexArray in, ComplexArray out) {
    addUp(terms, Direction.FORWARD, in, out, forwardTerm);
  }

  @Override
  protected void backward(ComplexArray in, ComplexArray out) {
    addUp(terms, Direction.ADJOINT, in, out, backwardTerm);
  }
}
