package io.github.bartj.mri;

import io.github.bartj.array.ArrayMath;
import io.github.bartj.array.Axis;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Shape;
import io.github.bartj.internal.kernel.Gridding;
import io.github.bartj.internal.memory.Fit;
import io.github.bartj.internal.memory.Ledger;
import io.github.bartj.internal.memory.Rounds;
import io.github.bartj.internal.memory.View;
import io.github.bartj.internal.memory.Viewed;
import io.github.bartj.internal.memory.Workspace;
import io.github.bartj.internal.parallel.Cancellation;
import java.util.Arrays;
import java.util.function.DoubleConsumer;
import java.util.function.Function;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * Filtered back-projection of parallel-beam projections, through the non-uniform transform.
 *
 * <p>Detector i at angle θ holds the integral along the line x cos θ + y sin θ = i − centre, in
 * units of the detectors' spacing, which is also the image's. Only real parts are read. The image
 * has x and y along axes 0 and 1, with 0 at half their size, and the slices along axis 2.
 */
public final class Fbp {
  /** What multiplies each projection's spectrum. */
  public enum Filter {
    /** |k|, as Ramachandran and Lakshminarayanan sample it. */
    RAMP,
    /** The ramp times sin(πk) / πk, after Shepp and Logan: less noise. */
    SINC
  }

  /** The numbers of blocks in which the angles go where even the fewest slices do not fit. */
  private static final int[] ANGLE_BLOCKS = {64, 8};

  private final ComplexArray given;
  private Axis detectorAxis = Axis.READ;
  private Axis angleAxis = Axis.PHASE1;
  private double @Nullable [] angles;
  private double centre = Double.NaN;
  private long size;
  private Filter filter = Filter.RAMP;
  private boolean masked = true;
  private DoubleConsumer listener = _ -> {};

  private Fbp(ComplexArray projections) {
    given = projections;
  }

  /**
   * Begins with projections that have detectors along axis 0, angles along 1, and slices along any
   * one other.
   */
  public static Fbp of(ComplexArray projections) {
    return new Fbp(projections);
  }

  /** Says along which axes the detectors and the angles lie. */
  public Fbp axes(Axis detectors, Axis projections) {
    if (detectors == projections) {
      throw new IllegalArgumentException(
          "detectors and angles cannot both lie along " + detectors.describe());
    }
    detectorAxis = detectors;
    angleAxis = projections;
    return this;
  }

  /**
   * Sets each projection's angle in radians. By default they are even steps from 0 up to, but
   * without, π.
   */
  public Fbp angles(double... radians) {
    if (!Arrays.stream(radians).allMatch(Double::isFinite)) {
      throw new IllegalArgumentException("the angles must be finite");
    }
    angles = radians.clone();
    return this;
  }

  /**
   * Sets the detector position of the axis of rotation, counted from 0. The default is ⌊detectors /
   * 2⌋.
   */
  public Fbp centre(double detector) {
    if (!Double.isFinite(detector)) {
      throw new IllegalArgumentException("the centre must be finite, but is " + detector);
    }
    centre = detector;
    return this;
  }

  /** Sets the image's width and height; the default is the number of detectors. */
  public Fbp size(int pixels) {
    if (pixels < 2) {
      throw new IllegalArgumentException("the image's size must be at least 2, but is " + pixels);
    }
    size = pixels;
    return this;
  }

  /** Sets the filter; the default is the ramp. */
  public Fbp filter(Filter choice) {
    filter = choice;
    return this;
  }

  /** Sets whether the image is 0 outside its inscribed circle, as it is by default. */
  public Fbp circularMask(boolean on) {
    masked = on;
    return this;
  }

  /** Tells the listener the fraction of the slices that is done. */
  public Fbp onProgress(DoubleConsumer newListener) {
    listener = newListener;
    return this;
  }

  /**
   * Reconstructs the slices, as many at a time as the memory limit allows. Interrupting the thread
   * cancels it.
   */
  public ComplexArray run() {
    return run(given::like);
  }

  /**
   * As {@link #run()}, into an array that the function makes for the image's shape, and gives up.
   */
  public ComplexArray run(Function<Shape, ComplexArray> output) {
    ComplexArray sinograms = arranged();
    long detectors = sinograms.size(Axis.READ);
    long views = sinograms.size(Axis.PHASE1);
    long middle = detectors / 2;
    double axis = Double.isNaN(centre) ? (double) middle : centre;
    if (axis < 0 || axis > detectors - 1) {
      throw new IllegalArgumentException(
          "the centre " + axis + " is not among the " + detectors + " detectors");
    }
    if (angles != null && angles.length != views) {
      throw new IllegalArgumentException(
          "there are "
              + angles.length
              + " angles for "
              + views
              + " projections along "
              + angleAxis.describe());
    }
    double[] radians =
        angles != null
            ? angles
            : LongStream.range(0, views)
                .mapToDouble(view -> Math.PI * (double) view / (double) views)
                .toArray();
    long pixels = size > 0 ? size : detectors;
    var geometry =
        new BackProjection.Geometry(
            detectors, axis, radians, AngleShares.of(radians), pixels, masked, filter);
    long slices = sinograms.size(Axis.COIL);
    try (var _ = Ledger.as(Fbp.class);
        ComplexArray image = output.apply(Shape.of(pixels, pixels, slices))) {
      image.shape().require(Shape.of(pixels, pixels, slices), "the output");
      // Fewer could get another engine than the whole would, and so another result.
      long least = Math.min(slices, Gridding.LEAST_CHANNELS);
      ComplexArray stack = image.transpose(Axis.PHASE2, Axis.COIL);
      return Fit.run(
              "the back-projection",
              sinograms.nbytes() + image.nbytes(),
              ANGLE_BLOCKS.length + Math.min(slices, Gridding.CHANNELS_PER_PASS) - least + 1,
              choice -> {
                long group = least + Math.max(0, choice - 1 - ANGLE_BLOCKS.length);
                int blocks = choice > ANGLE_BLOCKS.length ? 1 : ANGLE_BLOCKS[(int) choice - 1];
                try (Workspace owner = new Workspace()) {
                  project(
                      new BackProjection(geometry, group, blocks, sinograms.device(), owner),
                      sinograms,
                      stack,
                      group);
                }
                return image;
              })
          .share();
    }
  }

  private void project(
      BackProjection plan, ComplexArray sinograms, ComplexArray stack, long group) {
    long slices = sinograms.size(Axis.COIL);
    for (long round : Rounds.of(Math.ceilDiv(slices, group))) {
      Cancellation.check("the back-projection");
      long end = Math.min(slices, (round + 1) * group);
      if (!plan.apply(
          sinograms.range(Axis.COIL, round * group, end),
          stack.range(Axis.COIL, round * group, end))) {
        ArrayMath.requireFinite(given, "a projection");
        throw new IllegalArgumentException("the projections are too large for single precision");
      }
      Cancellation.report("the back-projection", listener, (double) end / (double) slices);
    }
  }

  /** A view with detectors, angles, nothing and slices along its first axes. */
  private ComplexArray arranged() {
    Axis[] others = given.shape().without(detectorAxis, angleAxis).axes();
    if (others.length > 1 || given.size(detectorAxis) < 2) {
      throw new IllegalArgumentException(
          "projections have at least 2 detectors along "
              + detectorAxis.describe()
              + ", angles along "
              + angleAxis.describe()
              + " and slices along one other axis, but these have shape "
              + given.shape());
    }
    View view = View.of(given);
    int slices = others.length == 0 ? -1 : others[0].index();
    long[] sizes = {
      given.size(detectorAxis), given.size(angleAxis), 1, slices < 0 ? 1 : view.size(slices)
    };
    long[] strides = {
      view.stride(detectorAxis.index()),
      view.stride(angleAxis.index()),
      0,
      slices < 0 ? 0 : view.stride(slices)
    };
    return Viewed.array(
        ComplexArray.class, new View(view.buffer(), view.address(), sizes, strides), false);
  }
}
