package io.github.bartj.mri;

import io.github.bartj.array.ArrayMath;
import io.github.bartj.array.Axis;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Device;
import io.github.bartj.internal.memory.DataCheck;
import io.github.bartj.internal.memory.Ledger;
import io.github.bartj.internal.memory.Rounds;
import io.github.bartj.internal.memory.Workspace;
import io.github.bartj.internal.parallel.Cancellation;
import java.util.function.DoubleConsumer;

/**
 * SAKE: completes Cartesian k-space that has no calibration region, by making the matrix of its
 * patches low in rank. Missing samples are zeros.
 */
public final class Sake {
  private final ComplexArray kspace;
  private int iterations = 50;
  private double rank = 0.22;
  private double threshold = Double.POSITIVE_INFINITY;
  private DoubleConsumer listener = _ -> {};

  private Sake(ComplexArray kspace) {
    kspace
        .shape()
        .require(
            kspace.shape().only(Axis.READ, Axis.PHASE1, Axis.PHASE2, Axis.COIL), "the k-space");
    this.kspace = kspace;
  }

  /** Starts from one slice or volume with its coils. The array stays the caller's. */
  public static Sake of(ComplexArray kspace) {
    return new Sake(kspace);
  }

  /** Sets the number of iterations. The default is 50. */
  public Sake iterations(int count) {
    if (count < 0) {
      throw new IllegalArgumentException("the number of iterations is negative: " + count);
    }
    iterations = count;
    return this;
  }

  /** Sets the share of the singular vectors that is kept. The default is 0.22. */
  public Sake rank(double share) {
    if (!(share > 0 && share <= 1)) {
      throw new IllegalArgumentException("the rank must be above 0 and at most 1, but is " + share);
    }
    rank = share;
    return this;
  }

  /**
   * Lets a measured sample follow the model by as much as the two differ beyond this size, in the
   * data's units. By default measured samples are put back in each iteration.
   */
  public Sake outlierThreshold(double size) {
    if (!(size >= 0)) {
      throw new IllegalArgumentException("the threshold must not be negative, but is " + size);
    }
    threshold = size;
    return this;
  }

  /** Reports the fraction done after each iteration. */
  public Sake onProgress(DoubleConsumer progress) {
    listener = progress;
    return this;
  }

  /** Returns the completed k-space as a new array. */
  public ComplexArray run() {
    ArrayMath.requireFinite(kspace, "the k-space");
    double norm = ArrayMath.norm(kspace);
    DataCheck.require(norm > 0, () -> new IllegalArgumentException("the k-space is all zeros"));
    try (var _ = Ledger.phase("low-rank completion", Sake.class);
        Workspace owner = new Workspace()) {
      // A power of two keeps the squares in range, and changes no digit.
      double scale = Math.scalb(1.0, -Math.clamp(Math.getExponent(norm), -120, 120));
      ComplexArray measured = owner.own(ArrayMath.scale(owner.own(kspace.to(Device.cpu())), scale));
      ComplexArray sampled = owner.own(ArrayMath.rss(measured, Axis.COIL));
      ArrayMath.nonZero(sampled, sampled);
      ComplexArray estimate = owner.own(measured.copy());
      ComplexArray latest = owner.own(measured.like(measured.shape()));
      ComplexArray previous = owner.own(ComplexArray.zeros(measured.shape()));
      PatchProjection projection = new PatchProjection(measured.shape(), rank, owner);
      double momentum = 1;
      for (long iteration : Rounds.of(iterations)) {
        restore(estimate, measured, sampled, latest, scale * threshold);
        projection.apply(estimate, latest);
        double next = (1 + Math.sqrt(1 + 4 * momentum * momentum)) / 2;
        double overshoot = (momentum - 1) / next;
        ArrayMath.combine(estimate, 1 + overshoot, latest, -overshoot, previous);
        previous.copyFrom(latest);
        momentum = next;
        Cancellation.report("SAKE", listener, (iteration + 1.0) / iterations);
      }
      return ArrayMath.scale(estimate, estimate, 1 / scale).to(kspace.device());
    }
  }

  /** Moves each sampled position towards its measurement, by no more than the limit. */
  private static void restore(
      ComplexArray estimate,
      ComplexArray measured,
      ComplexArray sampled,
      ComplexArray spare,
      double limit) {
    ComplexArray difference =
        ArrayMath.multiply(spare, ArrayMath.combine(spare, 1, estimate, -1, measured), sampled);
    ArrayMath.combine(estimate, 1, estimate, -1, difference);
    // The data has a norm below 2, so no difference comes near a larger limit.
    if (limit < 1e6) {
      ArrayMath.combine(
          estimate, 1, estimate, 1, ArrayMath.softThreshold(difference, difference, limit));
    }
  }
}
