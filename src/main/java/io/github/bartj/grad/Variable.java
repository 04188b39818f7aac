package io.github.bartj.grad;

import io.github.bartj.array.ArrayMath;
import io.github.bartj.array.Axis;
import io.github.bartj.array.Complex;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Shape;
import io.github.bartj.fft.Fft;
import io.github.bartj.internal.memory.DataCheck;
import io.github.bartj.internal.memory.View;
import io.github.bartj.linop.LinearOperator;
import io.github.bartj.linop.Operators;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BinaryOperator;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * An array on a {@link Tape}. Each method computes its result at once and records how to
 * differentiate it. Operands repeat along their axes of size 1, as in {@link ArrayMath}. Where a
 * function has a kink or a pole, its derivative is taken as 0.
 *
 * <p>The forms with an {@code out} write into the caller's array, which can be used again in the
 * next iteration: the tape copies what a gradient will need. The variable that was in it then has
 * no value any more, but gradients still flow through it.
 */
public final class Variable {
  /** Takes the gradient by this variable to a new array with the gradient by one of its inputs. */
  record Edge(Variable input, UnaryOperator<ComplexArray> pullback) {}

  final Tape tape;
  final int index;
  final boolean borrowed;

  /** Whether it depends on an input that gradients can be taken by. */
  final boolean tracked;

  final List<Edge> edges = new ArrayList<>(2);

  private ComplexArray value;
  private @Nullable ComplexArray snapshot;
  private boolean overwritten;

  Variable(Tape tape, int index, ComplexArray value, boolean borrowed, boolean tracked) {
    this.tape = tape;
    this.index = index;
    this.value = value;
    this.borrowed = borrowed;
    this.tracked = tracked;
  }

  /** Returns the shape. */
  public Shape shape() {
    return value.shape();
  }

  /** Returns a view of the elements, for reading. It ends when the tape is closed. */
  public ComplexArray value() {
    return current().broadcast(shape());
  }

  /** Returns the real part of the only element. */
  public double scalar() {
    shape().require(Shape.of(), "a scalar");
    return current().toFloatArray()[0];
  }

  /** Returns A x. */
  public Variable apply(LinearOperator operator) {
    return step(operator.apply(current()), tape.operator(operator)::applyAdjoint);
  }

  /** Sets out = A x, and returns it as a variable. */
  public Variable apply(LinearOperator operator, ComplexArray out) {
    return into(out, operator::apply, tape.operator(operator)::applyAdjoint);
  }

  /** Returns Aᴴ x. */
  public Variable applyAdjoint(LinearOperator operator) {
    return step(operator.applyAdjoint(current()), tape.operator(operator)::apply);
  }

  /** Sets out = Aᴴ x, and returns it as a variable. */
  public Variable applyAdjoint(LinearOperator operator, ComplexArray out) {
    return into(out, operator::applyAdjoint, tape.operator(operator)::apply);
  }

  /** Returns AᴴA x. It is fused in both directions if the operator's is. */
  public Variable applyNormal(LinearOperator operator) {
    return step(operator.applyNormal(current()), tape.operator(operator)::applyNormal);
  }

  /** Sets out = AᴴA x, and returns it as a variable. */
  public Variable applyNormal(LinearOperator operator, ComplexArray out) {
    return into(out, operator::applyNormal, tape.operator(operator)::applyNormal);
  }

  /** Returns the transform by any plan, real ones included. */
  public Variable apply(Fft plan) {
    return step(plan.execute(current()), tape.operator(plan)::applyAdjoint);
  }

  /** Writes the transform into {@code out}, and returns it as a variable. */
  public Variable apply(Fft plan, ComplexArray out) {
    return into(out, plan::execute, tape.operator(plan)::applyAdjoint);
  }

  /**
   * Returns (AᴴA + λ)⁻¹ x by conjugate gradients. Its gradient takes one more solve, and no memory
   * for the iterations.
   *
   * @param lambda a weight that is not negative, or one for each voxel, in the real parts
   * @param tolerance the relative residual of both solves, such as 1e-5
   * @throws ArithmeticException if 1000 iterations do not reach the tolerance
   */
  public Variable solve(LinearOperator operator, Variable lambda, double tolerance) {
    if (!(tolerance > 0 && tolerance < 1)) {
      throw new IllegalArgumentException(
          "the tolerance must lie between 0 and 1, but is " + tolerance);
    }
    shape().require(operator.inputShape(), "the right side");
    Variable weight = tape.require(lambda).real().requireWeight(shape(), "the weight");
    NormalEquations equations =
        new NormalEquations(tape.operator(operator), weight.value, tolerance);
    ComplexArray solution = equations.solve(current());
    // As the implicit function theorem has it, the solution moves as if x moved by -dλ solution.
    Variable moved = tape.result(solution, this, weight).from(this, ComplexArray::copy);
    moved.from(
        weight,
        g -> {
          ComplexArray along = Rules.along(g, solution);
          return ArrayMath.scale(along, along, -1);
        });
    return moved.step(solution.share(), equations::solve);
  }

  /** Returns x + y. */
  public Variable plus(Variable y) {
    return combine(y, 1);
  }

  /** Returns x + a real number. */
  public Variable plus(double number) {
    return plus(number(number));
  }

  /** Returns x − y. */
  public Variable minus(Variable y) {
    return combine(y, -1);
  }

  /** Returns x y, element by element. */
  public Variable times(Variable y) {
    Variable product = tape.result(ArrayMath.multiply(current(), operand(y)), this, y);
    return product.fromProduct(this, y).fromProduct(y, this);
  }

  /** Returns factor x. */
  public Variable times(double factor) {
    return times(new Complex(factor, 0));
  }

  /** Returns factor x. */
  public Variable times(Complex factor) {
    return step(
        Rules.scaled(current(), factor.real(), factor.imaginary()),
        g -> Rules.scaled(g, factor.real(), -factor.imaginary()));
  }

  /** Returns x / y, element by element, and 0 where y is 0. */
  public Variable dividedBy(Variable y) {
    return times(tape.require(y).reciprocal());
  }

  /** Returns 1 / x, and 0 where x is 0. */
  public Variable reciprocal() {
    return elementwise(ArrayMath::reciprocal, Rules::pullReciprocal);
  }

  /** Returns conj(x). */
  public Variable conjugate() {
    return elementwise(ArrayMath::conjugate, (g, _) -> Rules.map(g, ArrayMath::conjugate));
  }

  /** Returns the real part. */
  public Variable real() {
    return elementwise(ArrayMath::real, (g, _) -> Rules.map(g, ArrayMath::real));
  }

  /** Returns |x|. */
  public Variable abs() {
    return map(x -> ArrayMath.abs(x), Rules::pullAbs);
  }

  /** Returns the square root of the real part, which must not be negative. */
  public Variable sqrt() {
    return elementwise(ArrayMath::sqrt, Rules::pullSqrt);
  }

  /** Returns exp(x). */
  public Variable exp() {
    return elementwise(ArrayMath::exp, Rules::timesConjugate);
  }

  /** Returns x with each negative real or imaginary part replaced by 0. */
  public Variable positive() {
    return elementwise(ArrayMath::positive, Rules::pullPositive);
  }

  /** Returns x with its magnitude lowered by the threshold's real part, but not below 0. */
  public Variable softThreshold(Variable threshold) {
    Variable t = tape.require(threshold).real().requireWeight(shape(), "the threshold");
    ComplexArray shrinkage = tape.own(Rules.shrinkage(current(), t.value));
    ComplexArray y = ArrayMath.multiply(current(), shrinkage);
    return tape.result(y, this, t)
        .from(this, g -> Rules.pullShrunk(g, y, shrinkage))
        .from(t, g -> Rules.pullThreshold(g, y));
  }

  /** Returns one position along an axis, which is left with size 1. */
  public Variable slice(Axis axis, long position) {
    return apply(tape.own(Operators.range(shape(), axis, position, position + 1)));
  }

  /** Returns the sum along the axes, which are left with size 1. */
  public Variable sum(Axis... axes) {
    return step(ArrayMath.sum(current(), axes), g -> like().copyFrom(g));
  }

  /** Returns the scalar Σ |x|². */
  public Variable squaredNorm() {
    return map(x -> Rules.number(x, ArrayMath.realDot(x, x)), (g, x) -> Rules.realTimes(g, 2, x));
  }

  /**
   * Returns a function of your own.
   *
   * @param function takes x and returns a new array, which the tape closes
   * @param pullback takes the gradient g by the result, and x, and returns a new array with the
   *     gradient by x. For an element-wise f with a complex derivative, that is g conj(f′(x)).
   */
  public Variable map(UnaryOperator<ComplexArray> function, BinaryOperator<ComplexArray> pullback) {
    ComplexArray x = tracked ? kept() : current();
    return step(
        apartFrom(x, function.apply(x)),
        g -> {
          ComplexArray pulled = apartFrom(x, apartFrom(g, pullback.apply(g, x)));
          pulled.shape().require(shape(), "the pullback's result");
          return pulled;
        });
  }

  @Override
  public String toString() {
    return (tracked ? "Variable[" : "Constant[") + shape() + "]";
  }

  /** A new array of this shape on this device. */
  ComplexArray like() {
    return value.like(shape());
  }

  boolean liesIn(View memory) {
    return !overwritten && View.of(value).overlaps(memory);
  }

  /** Strided views may interleave without meeting, so those keep their value in a copy. */
  void overwrite(ComplexArray out) {
    if (value.isContiguous() && out.isContiguous()) {
      overwritten = true;
    } else {
      value = kept();
    }
  }

  private ComplexArray current() {
    tape.require(this);
    if (overwritten) {
      throw new IllegalStateException(
          "the value of " + this + " was written over, because its array became a later output");
    }
    return value;
  }

  private ComplexArray operand(Variable other) {
    return tape.require(other).current();
  }

  /** The value in an array that nothing writes to. */
  private ComplexArray kept() {
    if (borrowed && snapshot == null) {
      snapshot = tape.own(current().copy());
    }
    return snapshot == null ? current() : snapshot;
  }

  private Variable from(Variable input, UnaryOperator<ComplexArray> pullback) {
    if (input.tracked) {
      edges.add(new Edge(input, pullback));
    }
    return this;
  }

  private Variable fromProduct(Variable input, Variable other) {
    ComplexArray factor = input.tracked ? other.kept() : other.value;
    return from(input, g -> Rules.timesConjugate(g, factor));
  }

  private Variable step(ComplexArray result, UnaryOperator<ComplexArray> pullback) {
    return tape.result(result, this).from(this, pullback);
  }

  private Variable into(
      ComplexArray out, BinaryOperator<ComplexArray> map, UnaryOperator<ComplexArray> pullback) {
    ComplexArray in = current();
    tape.release(out);
    return tape.borrowed(map.apply(in, out), tracked).from(this, pullback);
  }

  /** The pullback takes g and the result. */
  private Variable elementwise(
      BinaryOperator<ComplexArray> function, BinaryOperator<ComplexArray> pullback) {
    ComplexArray y = Rules.map(current(), function);
    return step(y, g -> pullback.apply(g, y));
  }

  private Variable combine(Variable y, double sign) {
    ComplexArray first = current();
    ComplexArray second = operand(y);
    ComplexArray sum =
        ArrayMath.combine(first.like(shape().broadcast(y.shape())), 1, first, sign, second);
    return tape.result(sum, this, y)
        .from(this, ComplexArray::copy)
        .from(y, g -> ArrayMath.scale(g, sign));
  }

  private Variable number(double number) {
    return tape.result(Rules.number(current(), number));
  }

  private Variable requireWeight(Shape target, String name) {
    shape().requireBroadcastsTo(target, name, "the array");
    ArrayMath.requireFinite(value, name);
    try (ComplexArray negative = ArrayMath.scale(value, -1)) {
      DataCheck.require(
          ArrayMath.norm(ArrayMath.positive(negative, negative)) == 0,
          () ->
              new IllegalArgumentException(
                  name + " is negative; to keep a learned one positive, learn its logarithm"));
    }
    return this;
  }

  /**
   * A function may return its argument or a view of it, which the tape must not close or change.
   */
  private static ComplexArray apartFrom(ComplexArray argument, ComplexArray result) {
    return View.of(result).overlaps(View.of(argument)) ? result.copy() : result;
  }
}
