package io.github.bartj.mri;

import io.github.bartj.array.ArrayMath;
import io.github.bartj.array.Axis;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Device;
import io.github.bartj.array.Shape;
import io.github.bartj.internal.memory.Rounds;
import io.github.bartj.internal.memory.Workspace;
import io.github.bartj.internal.parallel.Cancellation;
import io.github.bartj.internal.parallel.Pool;
import io.github.bartj.mri.sampling.Sampling;
import java.util.Objects;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Maps of the g-factor: by how much undersampling raises a voxel's noise, beyond the root of the
 * share of samples that it saves. The coils' noise is taken as white, so apply a {@link Whitening}
 * first. Interrupting the thread cancels a run.
 */
public final class GFactor {
  /** The most voxels that may fold onto each other in {@link #ofSense}. */
  public static final int MAX_FOLDED = 1024;

  private GFactor() {}

  /**
   * Returns the g-factor of SENSE without regularisation, in closed form (Pruessmann et al., 1999).
   * It is 0 where the maps are, and infinite where the coils cannot unfold the image.
   *
   * @param maps one set for one slice or volume
   * @param pattern not 0 where k-space is sampled: any lines along one axis, or a lattice whose
   *     period divides the matrix. It may have size 1 along any axis.
   */
  public static ComplexArray ofSense(ComplexArray maps, ComplexArray pattern) {
    Shape image = maps.shape().only(Axis.spatial());
    maps.shape().require(image.with(Axis.COIL, maps.size(Axis.COIL)), "one set of maps");
    pattern.shape().requireBroadcastsTo(image, "the pattern", "the image");
    if (maps.shape().elements() > 1 << 29) {
      throw new IllegalArgumentException("the maps (" + maps.shape() + ") exceed 2^29 elements");
    }
    ArrayMath.requireFinite(maps, "a value of the maps");
    try (ComplexArray onHost = maps.to(Device.cpu());
        ComplexArray packed = onHost.contiguous();
        ComplexArray given = pattern.to(Device.cpu());
        ComplexArray sampled = Sampling.pattern(given);
        ComplexArray factors = ComplexArray.zeros(image)) {
      Pool.alone(() -> new Folding(sampled, image).amplification(packed, factors));
      return factors.to(maps.device());
    }
  }

  /**
   * Returns the g-factor of any reconstruction by pseudo-replicas (Robson et al., 2008): it runs on
   * k-space with added noise, once undersampled and once in full for each replica. A voxel's error
   * is about 0.7 / √replicas. The same input gives the same map.
   *
   * @param kspace fully sampled; zeros will do if the reconstruction is linear
   * @param pattern not 0 where k-space is to be sampled
   * @param noise the standard deviation of a complex sample
   * @param reconstruction returns a new image of k-space that has zeros where it is not sampled
   */
  public static ComplexArray ofReplicas(
      ComplexArray kspace,
      ComplexArray pattern,
      double noise,
      int replicas,
      UnaryOperator<ComplexArray> reconstruction) {
    pattern
        .shape()
        .requireBroadcastsTo(kspace.shape().without(Axis.COIL), "the pattern", "k-space");
    if (replicas < 2 || !(noise > 0 && Double.isFinite(noise))) {
      throw new IllegalArgumentException(
          "needs 2 or more replicas and noise above 0, not " + replicas + " and " + noise);
    }
    try (ComplexArray sampled = Sampling.pattern(pattern);
        ComplexArray mask = sampled.to(kspace.device());
        Spread partial = new Spread();
        Spread full = new Spread()) {
      for (long replica : Rounds.of(replicas)) {
        Cancellation.check("the g-factor");
        try (ComplexArray drawn = ComplexArray.random(kspace.shape(), replica);
            ComplexArray noisy = drawn.to(kspace.device())) {
          ArrayMath.combine(noisy, noise / Math.sqrt(2), noisy, 1, kspace);
          try (ComplexArray fewer = ArrayMath.multiply(noisy, mask)) {
            partial.add(reconstruction.apply(fewer));
          }
          full.add(reconstruction.apply(noisy));
        }
      }
      double share = ArrayMath.realDot(mask, mask) / (double) mask.shape().elements();
      try (ComplexArray ratio = ArrayMath.divide(partial.squares(), full.squares())) {
        return ArrayMath.sqrt(ratio, ArrayMath.scale(ratio, ratio, share)).share();
      }
    }
  }

  /** The squared deviations of images from their mean, summed as they come (Welford, 1962). */
  private static final class Spread implements AutoCloseable {
    private final Workspace owner = new Workspace();
    private @Nullable ComplexArray mean;
    private @Nullable ComplexArray squares;
    private int count;

    /** Closes the image. */
    void add(ComplexArray image) {
      try (image) {
        count++;
        if (mean == null) {
          mean = owner.own(image.copy());
          squares = owner.own(image.like(image.shape()).fill(0, 0));
          return;
        }
        image.shape().require(mean.shape(), "a replica's image");
        try (ComplexArray step = ArrayMath.subtract(image, mean)) {
          ArrayMath.combine(mean, 1, mean, 1.0 / count, step);
          ArrayMath.abs(step, step);
          ArrayMath.multiply(step, step, step);
          ArrayMath.combine(squares(), 1, squares(), (count - 1.0) / count, step);
        }
      }
    }

    ComplexArray squares() {
      return Objects.requireNonNull(squares);
    }

    @Override
    public void close() {
      owner.close();
    }
  }
}
