package io.github.bartj.linop;

import io.github.bartj.array.ComplexArray;
import io.github.bartj.linop.LinearOperator.Direction;

/** The arrays on both sides of the transform inside {@link NonCartesianSense}. */
final class Intermediates implements AutoCloseable {
  final ComplexArray coilImages;
  final ComplexArray samples;

  /** The same arrays, which closing leaves alone. */
  final Intermediates lent;

  private final boolean staged;
  private final boolean owns;

  private Intermediates(
      ComplexArray coilImages, ComplexArray samples, boolean staged, boolean owns) {
    this.coilImages = coilImages;
    this.samples = samples;
    this.staged = staged;
    this.owns = owns;
    lent = owns ? new Intermediates(coilImages, samples, staged, false) : this;
  }

  /** If nobody else uses the transform, its own copy of the samples serves, where it has one. */
  static Intermediates of(Nufft transform, boolean exclusive, ComplexArray example) {
    ComplexArray stage = exclusive ? transform.stagedSamples() : null;
    try (ComplexArray images = example.like(transform.inputShape())) {
      ComplexArray samples = stage == null ? example.like(transform.outputShape()) : stage.share();
      return new Intermediates(images.share(), samples, stage != null, true);
    }
  }

  /** Transforms the coil images into the samples, or back. */
  void run(Nufft transform, Direction direction) {
    if (staged) {
      transform.runOnStage(direction, coilImages, samples);
    } else if (direction == Direction.FORWARD) {
      transform.run(direction, coilImages, samples);
    } else {
      transform.run(direction, samples, coilImages);
    }
  }

  @Override
  public void close() {
    if (owns) {
      coilImages.close();
      samples.close();
    }
  }
}
