package io.github.bartj.linop;

import io.github.bartj.array.Complex;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Shape;
import io.github.bartj.internal.memory.Buffer;
import io.github.bartj.internal.memory.Ledger;
import io.github.bartj.internal.memory.Parts;
import io.github.bartj.internal.memory.View;
import io.github.bartj.internal.memory.Workspace;
import java.util.ArrayList;
import java.util.List;

/**
 * A linear map A between arrays, with its adjoint Aᴴ and its normal map AᴴA.
 *
 * <p>Each has a form that writes into the caller's array, which may be any view and may overlap the
 * input, and a form that returns a new array. With contiguous arrays that lie apart, the normal map
 * allocates nothing once it has run. Threads may share an operator; their calls take turns. An
 * operator keeps what it needs of the arrays that it was made from, so they may be closed, but
 * their elements must not change while it is in use.
 *
 * <p>{@link Operators} makes the simple ones, and the methods here combine them. A combination
 * wraps its operands as a stream wraps another: closing it closes them, and it ends when one of
 * them is closed. So one {@code close} frees a whole expression. To keep an operand beyond that,
 * combine its {@link #share}.
 */
public abstract class LinearOperator implements AutoCloseable {
  /** How deeply combinations may nest. */
  public static final int MAX_DEPTH = 1000;

  /** How many operators a combination may hold, counting each use of one. */
  public static final int MAX_PARTS = 100_000;

  enum Direction {
    FORWARD,
    ADJOINT,
    NORMAL
  }

  private final Shape inputShape;
  private final Shape outputShape;
  private final Workspace parts = new Workspace(getClass());
  private final List<LinearOperator> operands = new ArrayList<>();
  private final WorkingArray between;
  private int depth;
  private int size = 1;
  private int owners = 1;
  private volatile boolean closed;

  /** Makes an operator from arrays of one shape to arrays of another. */
  protected LinearOperator(Shape inputShape, Shape outputShape) {
    this.inputShape = inputShape;
    this.outputShape = outputShape;
    between = parts.own(new WorkingArray(outputShape));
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
    checkOpen();
    return run(Direction.FORWARD, in, out);
  }

  /** Returns A in. */
  public final ComplexArray apply(ComplexArray in) {
    checkOpen();
    return runIntoNew(Direction.FORWARD, in);
  }

  /** Sets out = Aᴴ in, and returns it. */
  public final ComplexArray applyAdjoint(ComplexArray in, ComplexArray out) {
    checkOpen();
    return run(Direction.ADJOINT, in, out);
  }

  /** Returns Aᴴ in. */
  public final ComplexArray applyAdjoint(ComplexArray in) {
    checkOpen();
    return runIntoNew(Direction.ADJOINT, in);
  }

  /** Sets out = AᴴA in, and returns it. Encodings do this much faster than in two steps. */
  public final ComplexArray applyNormal(ComplexArray in, ComplexArray out) {
    checkOpen();
    return run(Direction.NORMAL, in, out);
  }

  /** Returns AᴴA in. */
  public final ComplexArray applyNormal(ComplexArray in) {
    checkOpen();
    return runIntoNew(Direction.NORMAL, in);
  }

  /**
   * Returns A B, which applies {@code inner} first. When it first runs or is explained, diagonals
   * around an FFT or a {@link Nufft} are planned into the fused SENSE operators.
   */
  public final LinearOperator after(LinearOperator inner) {
    return Chain.of(this, inner);
  }

  /** Returns A + B. */
  public final LinearOperator plus(LinearOperator other) {
    return new Sum(this, other);
  }

  /** Returns A − B. */
  public final LinearOperator minus(LinearOperator other) {
    return plus(other.scaled(-1));
  }

  /** Returns factor A. */
  public final LinearOperator scaled(double factor) {
    return scaled(new Complex(factor, 0));
  }

  /** Returns factor A. */
  public final LinearOperator scaled(Complex factor) {
    return new Scale(outputShape, factor).after(this);
  }

  /** Returns Aᴴ. */
  public final LinearOperator adjoint() {
    return Wrapper.adjoint(this);
  }

  /** Returns AᴴA, computed as {@link #applyNormal} does. */
  public final LinearOperator normal() {
    return Wrapper.normal(this);
  }

  /** Returns a second owner of this operator: its plans and memory stay until both are closed. */
  public final LinearOperator share() {
    checkOpen();
    return Wrapper.share(target());
  }

  /** Describes how the operator computes its results. */
  public String explain() {
    return getClass().getSimpleName() + " " + inputShape + " -> " + outputShape;
  }

  /** Returns the plain sum of the bytes in its parts, of which some are made on first use. */
  public final long nbytes() {
    return new Parts(this).bytes();
  }

  /** Frees the operator's plans and working memory, and closes its operands. */
  @Override
  public final synchronized void close() {
    if (!closed) {
      closed = true;
      release();
    }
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
    forward(in, between.like(in));
    backward(between.like(in), out);
  }

  /** Returns the part, which is now closed when this operator is. */
  protected final <T extends AutoCloseable> T own(T part) {
    return parts.own(part);
  }

  /** Whether the three maps may be given one array as both input and output. */
  boolean worksInPlace() {
    return false;
  }

  /** Whether AᴴA is the identity. */
  boolean isIsometry() {
    return false;
  }

  /** False if only real factors can be moved through the operator. */
  boolean isComplexLinear() {
    return operands.stream().allMatch(LinearOperator::isComplexLinear);
  }

  /** The operator that computes: this one, unless it is a share. */
  LinearOperator target() {
    return this;
  }

  /** Takes an operand over, and returns its target. */
  final LinearOperator adopt(LinearOperator operand) {
    operand.checkOpen();
    depth = Math.max(depth, operand.target().depth + 1);
    size += operand.target().size;
    if (depth > MAX_DEPTH || size > MAX_PARTS) {
      throw new IllegalArgumentException(
          "a combination may be " + MAX_DEPTH + " deep and hold " + MAX_PARTS + " operators");
    }
    operands.add(own(operand));
    return operand.target();
  }

  /** Whether an owner is left. */
  final synchronized boolean isLive() {
    return owners > 0;
  }

  /** Keeps the parts until the result is closed. */
  final synchronized AutoCloseable retain() {
    parts.checkOpen();
    owners++;
    return this::release;
  }

  /** Runs for as long as any owner is open. */
  final synchronized ComplexArray run(Direction direction, ComplexArray in, ComplexArray out) {
    parts.checkRunnable();
    in.shape().require(direction == Direction.ADJOINT ? outputShape : inputShape, "the input");
    out.shape().require(resultShape(direction), "the output");
    View.of(in).buffer().requireSameDevice(View.of(out).buffer());
    boolean inPlace = worksInPlace() && View.of(in).coincides(View.of(out));
    if (!in.isContiguous() || (!inPlace && View.of(in).overlaps(View.of(out)))) {
      try (ComplexArray copy = in.copy()) {
        return run(direction, copy, out);
      }
    }
    if (!out.isContiguous()) {
      try (ComplexArray result = runIntoNew(direction, in)) {
        return out.copyFrom(result);
      }
    }
    Buffer source = View.of(in).buffer();
    Buffer target = View.of(out).buffer();
    source.acquire();
    try {
      target.acquire();
      try (var _ = Ledger.as(getClass())) {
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

  private ComplexArray runIntoNew(Direction direction, ComplexArray in) {
    try (var _ = Ledger.as(getClass());
        ComplexArray out = in.like(resultShape(direction))) {
      return run(direction, in, out).share();
    }
  }

  private Shape resultShape(Direction direction) {
    return direction == Direction.FORWARD ? outputShape : inputShape;
  }

  private synchronized void release() {
    if (--owners == 0) {
      parts.close();
    }
  }

  private void checkOpen() {
    if (closed) {
      throw new IllegalStateException(
          "the operator or one of its operands is closed. Closing a combination closes its"
              + " operands; to keep one, combine its share()");
    }
    List<LinearOperator> used = target().operands;
    for (int i = 0; i < used.size(); i++) {
      used.get(i).checkOpen();
    }
  }
}
