package io.github.bartj.linop;

import io.github.bartj.array.ArrayMath;
import io.github.bartj.array.Axis;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Shape;
import io.github.bartj.fft.Fft;

/** An FFT plan with its adjoint. */
final class Fourier extends LinearOperator {
  final Fft plan;
  private final Fft opposite;
  private final WorkingArray multiplicity;
  private final WorkingArray weighted;

  Fourier(Fft model) {
    super(model.inputShape(), model.outputShape());
    opposite = own(model.inverse());
    plan = own(opposite.inverse());
    Shape spectrum = plan.isInverse() ? inputShape() : outputShape();
    multiplicity = own(new WorkingArray(spectrum.only(plan.axes().getFirst()), this::countPairs));
    weighted = own(new WorkingArray(spectrum));
  }

  @Override
  public String explain() {
    return super.explain() + " along " + plan.axes();
  }

  @Override
  protected void forward(ComplexArray in, ComplexArray out) {
    plan.execute(in, out);
  }

  @Override
  protected void backward(ComplexArray in, ComplexArray out) {
    if (!plan.isReal()) {
      opposite.execute(in, out);
    } else if (plan.isInverse()) {
      ArrayMath.multiply(out, opposite.execute(in, out), multiplicity.like(in));
    } else {
      opposite.execute(ArrayMath.multiply(weighted.like(in), in, multiplicity.like(in)), out);
    }
  }

  @Override
  protected void gram(ComplexArray in, ComplexArray out) {
    if (plan.isReal()) {
      super.gram(in, out);
    } else {
      ArrayMath.scale(out, in, squaredNorm());
    }
  }

  @Override
  boolean worksInPlace() {
    return !plan.isReal();
  }

  @Override
  boolean isIsometry() {
    return plan.isUnitary() && !plan.isReal();
  }

  @Override
  boolean isComplexLinear() {
    return !plan.isReal();
  }

  /** The same forward complex transform of arrays of another shape. */
  Fourier forShape(Shape shape) {
    Fft model = Fft.of(shape, plan.axes().toArray(Axis[]::new));
    model = plan.isCentred() ? model.centred() : model;
    return new Fourier(plan.isUnitary() ? model.unitary() : model);
  }

  /** The factor by which a complex transform multiplies a squared norm. */
  double squaredNorm() {
    double points = 1;
    for (int i = 0; i < plan.axes().size() && !plan.isUnitary(); i++) {
      points *= (double) inputShape().size(plan.axes().get(i));
    }
    return points;
  }

  /**
   * A real inverse counts each frequency twice, for its mirror image, except 0 and n / 2. So its
   * adjoint doubles them, and the adjoint of the forward transform halves them.
   */
  private void countPairs(ComplexArray weights) {
    Axis axis = plan.axes().getFirst();
    long size = (plan.isInverse() ? outputShape() : inputShape()).size(axis);
    weights.fill(1, 0);
    if (size > 2) {
      weights.range(axis, 1, (size + 1) / 2).fill(plan.isInverse() ? 2 : 0.5, 0);
    }
  }
}
