package io.github.bartj.linop;

import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Shape;

/** Another operator's maps in other roles: its adjoint, its normal map, or a share of itself. */
final class Wrapper extends LinearOperator {
  /** The wrapped operator's map that serves as this one's forward map. */
  final Direction role;

  final LinearOperator wrapped;

  private Wrapper(LinearOperator operator, Direction role, Shape input, Shape output) {
    super(input, output);
    this.role = role;
    if (role == Direction.FORWARD) {
      own(operator.retain());
      wrapped = operator;
    } else {
      wrapped = adopt(operator);
    }
  }

  static Wrapper share(LinearOperator a) {
    return new Wrapper(a, Direction.FORWARD, a.inputShape(), a.outputShape());
  }

  static Wrapper adjoint(LinearOperator a) {
    return new Wrapper(a, Direction.ADJOINT, a.outputShape(), a.inputShape());
  }

  static Wrapper normal(LinearOperator a) {
    return new Wrapper(a, Direction.NORMAL, a.inputShape(), a.inputShape());
  }

  @Override
  public String explain() {
    return switch (role) {
      case FORWARD -> wrapped.explain();
      case ADJOINT -> "adjoint of " + wrapped.explain();
      case NORMAL -> "normal map of " + wrapped.explain();
    };
  }

  @Override
  protected void forward(ComplexArray in, ComplexArray out) {
    wrapped.run(role, in, out);
  }

  @Override
  protected void backward(ComplexArray in, ComplexArray out) {
    Direction opposite =
        switch (role) {
          case FORWARD -> Direction.ADJOINT;
          case ADJOINT -> Direction.FORWARD;
          case NORMAL -> Direction.NORMAL;
        };
    wrapped.run(opposite, in, out);
  }

  @Override
  protected void gram(ComplexArray in, ComplexArray out) {
    if (role == Direction.FORWARD) {
      wrapped.run(Direction.NORMAL, in, out);
    } else {
      super.gram(in, out);
    }
  }

  @Override
  boolean worksInPlace() {
    return wrapped.worksInPlace();
  }

  @Override
  boolean isIsometry() {
    return wrapped.isIsometry()
        && (role != Direction.ADJOINT || inputShape().elements() == outputShape().elements());
  }

  @Override
  boolean isComplexLinear() {
    return wrapped.isComplexLinear();
  }

  @Override
  LinearOperator target() {
    return role == Direction.FORWARD ? wrapped : this;
  }
}
