package io.github.bartj.cli.fast;

import io.github.bartj.array.Axis;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Shape;
import io.github.bartj.fft.NufftPolicy;
import io.github.bartj.linop.LinearOperator;
import io.github.bartj.linop.NonCartesianSense;
import io.github.bartj.linop.NonCartesianSense.Normal;
import io.github.bartj.linop.Trajectory;
import org.jspecify.annotations.Nullable;

/**
 * The transform of each coil's image by itself, with weights, a basis and a Toeplitz product. That
 * is SENSE with one map of ones, in which the coils pass for frames.
 */
final class CoilwiseSense extends LinearOperator {
  private static final Axis FRAMES = Axis.BATCH;

  private final NonCartesianSense sense;

  private CoilwiseSense(NonCartesianSense sense) {
    super(swapped(sense.inputShape()), swapped(sense.outputShape()));
    this.sense = own(sense);
  }

  static CoilwiseSense of(
      Trajectory trajectory,
      Shape image,
      @Nullable ComplexArray weights,
      @Nullable ComplexArray basis,
      NufftPolicy policy,
      boolean forSolving)
      throws NotCovered {

    if (image.size(FRAMES) * image.size(Axis.MAPS) > 1
        || (weights != null && weights.size(FRAMES) > 1)) {
      throw new NotCovered("this transform is not covered for sets of maps, or along axis 15");
    }
    try (ComplexArray ones = trajectory.device().allocate(image.only(Axis.spatial())).fill(1, 0)) {
      NonCartesianSense.Builder sense =
          NonCartesianSense.of(ones, trajectory)
              .image(swapped(image))
              .policy(policy)
              .normal(forSolving ? Normal.AUTO : Normal.PAIR);
      if (weights != null) {
        sense.weights(weights.transpose(Axis.COIL, FRAMES));
      }
      return new CoilwiseSense((basis == null ? sense : sense.basis(basis)).build());
    }
  }

  @Override
  protected void forward(ComplexArray in, ComplexArray out) {
    sense.apply(asFrames(in), asFrames(out));
  }

  @Override
  protected void backward(ComplexArray in, ComplexArray out) {
    sense.applyAdjoint(asFrames(in), asFrames(out));
  }

  @Override
  protected void gram(ComplexArray in, ComplexArray out) {
    sense.applyNormal(asFrames(in), asFrames(out));
  }

  private static ComplexArray asFrames(ComplexArray array) {
    return array.transpose(Axis.COIL, FRAMES);
  }

  private static Shape swapped(Shape shape) {
    return shape.with(Axis.COIL, shape.size(FRAMES)).with(FRAMES, shape.size(Axis.COIL));
  }
}
