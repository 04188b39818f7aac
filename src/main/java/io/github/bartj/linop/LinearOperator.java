package io.github.bartj.linop;

import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Shape;
import io.github.bartj.internal.memory.Buffer;
import io.github.bartj.internal.memory.View;
import io.github.bartj.internal.memory.Workspace;
import org.jspecify.annotations.Nullable;

/**
 * A linear map A between arrays, with its adjoint Aᴴ and its normal map AᴴA.
 *
 * <p>Each has a form that writes into the caller's array, which may be any view and may overlap the
 * input, and a form that returns a new array. With contiguous arrays that lie apart, the normal map
 * allocates nothing once it has run. Threads may share an operator; their calls take turns. An
 * operator keeps what it needs of the arrays that it was made from, so they may be closed, but
 * their elements must not change while it is in use.
 */
public abstract class LinearOperator implements AutoCloseable {
  private enum Direction {
    FORWARD,
    ADJOINT,
    NORMAL
  }

  private final Shape inputShape;
  private final Shape outputShape;
  private final Workspace parts = new Workspace();
  private @Nullable ComplexArray between;

  /** Makes an operator from arrays of one shape to arrays of another. */
  protected LinearOperator(Shape inputShape, Shape outputShape) {
    this.inputShape = inputShape;
    this.outputShape = outputShape;
  }

  /** Returns the shape of x in A x. */
  public final Shape inputShape() {
    return inputShape;
  }

  /** Returns the shape of A x. */
  public final Shape outputShape() {
    return outputShape;
  }

  /** Sets out = A in, and returns it. */
  public final ComplexArray apply(ComplexArray in, ComplexArray out) {
    return run(Direction.FORWARD, in, inputShape, out, outputShape);
  }

  /** Returns A in. */
  public final ComplexArray apply(ComplexArray in) {
    return runIntoNew(Direction.FORWARD, in, inputShape, outputShape);
  }

  /** Sets out = Aᴴ in, and returns it. */
  public final ComplexArray applyAdjoint(ComplexArray in, ComplexArray out) {
    return run(Direction.ADJOINT, in, outputShape, out, inputShape);
  }

  /** Returns Aᴴ in. */
  public final ComplexArray applyAdjoint(ComplexArray in) {
    return runIntoNew(Direction.ADJOINT, in, outputShape, inputShape);
  }

  /** Sets out = AᴴA in, and returns it. Encodings do this much faster than in two steps. */
  public final ComplexArray applyNormal(ComplexArray in, ComplexArray out) {
    return run(Direction.NORMAL, in, inputShape, out, inputShape);
  }

  /** Returns AᴴA in. */
  public final ComplexArray applyNormal(ComplexArray in) {
    return runIntoNew(Direction.NORMAL, in, inputShape, inputShape);
  }

  /** Describes how the operator computes its results. */
  public String explain() {
    return getClass().getSimpleName() + " " + inputShape + " -> " + outputShape;
  }

  /** Frees the operator's plans and working memory. */
  @Override
  public final synchronized void close() {
    parts.close();
  }

  @Override
  public String toString() {
    return explain();
  }

  /** Sets out = A in. The arrays have the right shapes, are contiguous and lie apart. */
  protected abstract void forward(ComplexArray in, ComplexArray out);

  /** Sets out = Aᴴ in, under the same conditions as {@link #forward}. */
  protected abstract void backward(ComplexArray in, ComplexArray out);

  /** Sets out = AᴴA in, under the same conditions as {@link #forward}; by default in two steps. */
  protected void gram(ComplexArray in, ComplexArray out) {
    if (between == null) {
      between = own(in.like(outputShape));
    }
    forward(in, between);
    backward(between, out);
  }

  /** Returns the part, which is now closed when this operator is. */
  protected final <T extends AutoCloseable> T own(T part) {
    return parts.own(part);
  }

  private ComplexArray runIntoNew(Direction direction, ComplexArray in, Shape from, Shape to) {
    in.shape().require(from, "the input");
    try (ComplexArray out = in.like(to)) {
      return run(direction, in, from, out, to).share();
    }
  }

  private synchronized ComplexArray run(
      Direction direction, ComplexArray in, Shape from, ComplexArray out, Shape to) {
    parts.checkOpen();
    in.shape().require(from, "the input");
    out.shape().require(to, "the output");
    if (!in.isContiguous() || View.of(in).overlaps(View.of(out))) {
      try (ComplexArray copy = in.copy()) {
        return run(direction, copy, from, out, to);
      }
    }
    if (!out.isContiguous()) {
      try (ComplexArray result = runIntoNew(direction, in, from, to)) {
        return out.copyFrom(result);
      }
    }
    Buffer source = View.of(in).buffer();
    Buffer target = View.of(out).buffer();
    source.acquire();
    try {
      target.acquire();
      try {
        switch (direction) {
          case FORWARD -> forward(in, out);
          case ADJOINT -> backward(in, out);
          case NORMAL -> gram(in, out);
        }
      } finally {
        target.release();
      }
    } finally {
      source.release();
    }
    return out;
  }
}
