package io.github.bartj.linop;

import io.github.bartj.array.ComplexArray;
import io.github.bartj.internal.memory.Workspace;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A composition of operators, which {@link Planner} rewrites when it is first needed. */
final class Chain extends LinearOperator {
  /** The operands in the order in which they apply, with nested chains spliced in. */
  private final List<LinearOperator> stages = new ArrayList<>();

  private @Nullable Pipeline pipeline;

  private Chain(LinearOperator first, LinearOperator second) {
    super(first.inputShape(), second.outputShape());
    for (LinearOperator operand : List.of(first, second)) {
      stages.addAll(operand instanceof Chain chain ? chain.stages : List.of(operand));
    }
  }

  static LinearOperator of(LinearOperator outer, LinearOperator inner) {
    LinearOperator first = inner.target();
    LinearOperator second = outer.target();
    if (second instanceof Wrapper adjoint
        && adjoint.role == Direction.ADJOINT
        && adjoint.wrapped.equals(first)) {
      LinearOperator normal = inner.normal();
      normal.adopt(outer);
      return normal;
    }
    try (Workspace adapted = new Workspace()) {
      if (!first.outputShape().equals(second.inputShape())) {
        if (second instanceof Multiply product && product.adapts) {
          second = adapted.own(product.from(first.outputShape()));
        } else if (first instanceof Multiply product && product.adapts) {
          first = adapted.own(product.onto(second.inputShape()));
        }
      }
      first.outputShape().require(second.inputShape(), "the output of the inner operator");
      Chain chain = new Chain(first, second);
      chain.adopt(outer);
      chain.adopt(inner);
      chain.own(adapted.handOver());
      return chain;
    }
  }

  /** The operators' explanations, each indented on a new line. */
  static String list(List<LinearOperator> operators) {
    return operators.stream()
        .map(operator -> ("\n" + operator.explain()).replace("\n", "\n  "))
        .collect(Collectors.joining());
  }

  @Override
  public synchronized String explain() {
    return isLive() ? pipeline().explain(super.explain()) : super.explain() + ", closed";
  }

  @Override
  protected void forward(ComplexArray in, ComplexArray out) {
    pipeline().forward(in, out);
  }

  @Override
  protected void backward(ComplexArray in, ComplexArray out) {
    pipeline().backward(in, out);
  }

  @Override
  protected void gram(ComplexArray in, ComplexArray out) {
    pipeline().gram(in, out);
  }

  @Override
  boolean isIsometry() {
    return stages.stream().allMatch(LinearOperator::isIsometry);
  }

  private Pipeline pipeline() {
    if (pipeline == null) {
      pipeline = own(Planner.plan(stages));
    }
    return pipeline;
  }
}
