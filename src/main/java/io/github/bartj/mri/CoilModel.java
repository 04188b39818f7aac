package io.github.bartj.mri;

import io.github.bartj.array.ArrayMath;
import io.github.bartj.array.Axis;
import io.github.bartj.array.Complex;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Shape;
import io.github.bartj.fft.Fft;
import io.github.bartj.internal.kernel.CoilProducts;
import io.github.bartj.internal.memory.View;
import io.github.bartj.internal.memory.Workspace;
import io.github.bartj.internal.provider.Kernels;
import io.github.bartj.linop.LinearOperator;
import io.github.bartj.linop.Operators;
import io.github.bartj.solve.NonlinearModel;
import org.jspecify.annotations.Nullable;

/**
 * NLINV's model in image space: N (ρ c), where N is the normal map of the sampling, and the coils c
 * are the inverse transform of Sobolev-weighted coefficients. The unknown is ρ, then those.
 *
 * <p>The data are the adjoint of the samples, so N has already acted on the residual: the
 * derivative's "adjoint" leaves it out, and its "normal" has it once.
 */
final class CoilModel implements NonlinearModel, AutoCloseable {
  private static final double ROUGHNESS = 220;
  private static final double POWER = -16;

  /**
   * A coil has the square of the weight. Coefficients whose weight is below this stay 0 in effect.
   */
  private static final double LEAST_WEIGHT = 1e-5;

  private final Shape image;
  private final Shape coilImages;
  private final Shape band;
  private final LinearOperator sampling;
  private final LinearOperator toHybrid;
  private final LinearOperator toCoils;
  private final ComplexArray rho;
  private final ComplexArray coils;
  private final ComplexArray hybrid;
  private final ComplexArray products;
  private final ComplexArray filtered;
  private final CoilProducts.@Nullable Plan fused;
  private final LinearOperator derivative;
  private final Workspace workspace;

  /**
   * Plans the model for coil images like the example.
   *
   * @param sampling acts on coil images that lie along another axis; the caller keeps it open
   * @param oversampling how many fields of view the coils take to repeat
   */
  CoilModel(LinearOperator sampling, ComplexArray example, int oversampling, Workspace owner) {
    this.sampling = sampling;
    coilImages = example.shape();
    image = coilImages.without(Axis.COIL);
    Axis[] space = image.axes();
    double reach = Math.sqrt((Math.pow(LEAST_WEIGHT, 1 / POWER) - 1) / ROUGHNESS);
    Shape periods = coilImages;
    Shape kept = coilImages;
    for (Axis axis : space) {
      periods = periods.with(axis, oversampling * image.size(axis));
      kept =
          kept.with(
              axis,
              2 * Math.min((long) (reach * periods.size(axis)) + 1, (image.size(axis) - 1) / 2)
                  + 1);
    }
    band = kept;
    Axis last = space[Math.min(1, space.length - 1)];
    try (ComplexArray onHost = weights(periods);
        ComplexArray weights = onHost.to(example.device())) {
      LinearOperator stages = owner.own(Operators.diagonal(weights, band));
      for (Axis axis : space) {
        stages =
            axis == last
                ? stages
                : owner.own(expansion(stages.outputShape(), axis, periods, owner).after(stages));
      }
      toHybrid = stages;
    }
    toCoils = expansion(toHybrid.outputShape(), last, periods, owner);
    rho = owner.own(example.like(image));
    coils = owner.own(example.like(coilImages));
    hybrid = owner.own(example.like(toHybrid.outputShape()));
    products = owner.own(example.like(coilImages));
    filtered = owner.own(example.like(coilImages));
    int period = (int) periods.size(last);
    fused =
        Kernels.vector(CoilProducts.class, View.of(example))
            .filter(_ -> space.length > 1)
            .map(
                kernels ->
                    owner.own(
                        kernels.plan(
                            image.sizes(),
                            (int) band.size(Axis.COIL),
                            last.index(),
                            (int) band.size(last),
                            period)))
            .orElse(null);
    derivative = owner.own(new Derivative());
    workspace = owner.handOver();
  }

  @Override
  public Shape inputShape() {
    return Shape.of(image.elements() + band.elements());
  }

  @Override
  public Shape outputShape() {
    return coilImages;
  }

  @Override
  public void evaluate(ComplexArray x, ComplexArray out) {
    rho.copyFrom(imageOf(x));
    coilsOf(x, coils);
    if (fused != null) {
      fused.linearise(View.of(rho).address(), View.of(coils).address());
    }
    filter(ArrayMath.multiply(products, rho, coils), out);
  }

  @Override
  public LinearOperator derivative() {
    return derivative;
  }

  @Override
  public void close() {
    workspace.close();
  }

  /** Returns a view of ρ. */
  ComplexArray imageOf(ComplexArray x) {
    return x.range(Axis.READ, 0, image.elements()).reshape(image);
  }

  ComplexArray coilsOf(ComplexArray x, ComplexArray out) {
    return toCoils.apply(toHybrid.apply(coefficientsOf(x), hybrid), out);
  }

  private ComplexArray coefficientsOf(ComplexArray x) {
    return x.range(Axis.READ, image.elements(), x.size(Axis.READ)).reshape(band);
  }

  private void filter(ComplexArray in, ComplexArray out) {
    sampling.applyNormal(in.reshape(sampling.inputShape()), out.reshape(sampling.inputShape()));
  }

  /** From the band along one axis to the image's positions. */
  private LinearOperator expansion(Shape in, Axis axis, Shape periods, Workspace owner) {
    Shape padded = in.with(axis, periods.size(axis));
    LinearOperator pad = owner.own(Operators.resize(in, padded));
    LinearOperator transform =
        owner.own(Operators.fft(owner.own(Fft.of(padded, axis).inverse().centred().unitary())));
    LinearOperator crop = owner.own(Operators.resize(padded, in.with(axis, image.size(axis))));
    return owner.own(crop.after(owner.own(transform.after(pad))));
  }

  /** As in BART, the weight of an odd size is centred half a step above frequency 0. */
  private ComplexArray weights(Shape periods) {
    Axis[] space = image.axes();
    return ComplexArray.generate(
        band.without(Axis.COIL),
        at -> {
          double square = 0;
          for (Axis axis : space) {
            long period = periods.size(axis);
            long frequency = at[axis.index()] - band.size(axis) / 2;
            square += Math.pow((frequency - period % 2 / 2.0) / period, 2);
          }
          return new Complex(Math.pow(1 + ROUGHNESS * square, POWER), 0);
        });
  }

  private final class Derivative extends LinearOperator {
    Derivative() {
      super(CoilModel.this.inputShape(), coilImages);
    }

    @Override
    protected void forward(ComplexArray in, ComplexArray out) {
      toHybrid.apply(coefficientsOf(in), hybrid);
      if (fused != null) {
        fused.forward(
            View.of(products).address(), View.of(in).address(), View.of(hybrid).address());
      } else {
        ArrayMath.multiply(products, toCoils.apply(hybrid, products), rho);
        ArrayMath.multiplyAdd(products, coils, imageOf(in), false);
      }
      filter(products, out);
    }

    @Override
    protected void backward(ComplexArray in, ComplexArray out) {
      if (fused != null) {
        fused.adjoint(View.of(out).address(), View.of(hybrid).address(), View.of(in).address());
      } else {
        ArrayMath.multiplyConjugate(imageOf(out), in, coils);
        toCoils.applyAdjoint(ArrayMath.multiplyConjugate(products, in, rho), hybrid);
      }
      toHybrid.applyAdjoint(hybrid, coefficientsOf(out));
    }

    @Override
    protected void gram(ComplexArray in, ComplexArray out) {
      forward(in, filtered);
      backward(filtered, out);
    }
  }
}
