package io.github.bartj.mri;

import io.github.bartj.array.Axis;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Shape;
import io.github.bartj.internal.memory.Raw;
import io.github.bartj.internal.memory.View;
import io.github.bartj.internal.parallel.Pool;
import java.util.SplittableRandom;
import java.util.function.ObjLongConsumer;

/**
 * Makes Cartesian sampling patterns: arrays of 1 and 0 to multiply k-space by.
 *
 * <p>The shape has size 1 along the readout, and along every axis over which the pattern repeats.
 * Its one or two longer axes of space are undersampled. Each position along its other axes, such as
 * a frame, gets another pattern.
 */
public final class SamplingPattern {
  private static final long MOST_POSITIONS = 1 << 24;

  private final Shape shape;
  private final int width;
  private final int height;
  private int centre;
  private double falloff = 3;
  private long seed;

  private SamplingPattern(Shape shape, int width, int height) {
    this.shape = shape;
    this.width = width;
    this.height = height;
  }

  /** Begins patterns of this shape, such as 1 x 180 for lines or 1 x 180 x 96 for a 3D scan. */
  public static SamplingPattern of(Shape shape) {
    Shape space = shape.only(Axis.spatial());
    Axis[] axes = space.axes();
    if (axes.length < 1 || axes.length > 2 || space.elements() > MOST_POSITIONS) {
      throw new IllegalArgumentException(
          "a pattern has one or two axes of space, with up to 2^24 positions, and size 1 along the readout; not "
              + shape);
    }
    int width = (int) space.size(axes[0]);
    return new SamplingPattern(shape, width, (int) space.elements() / width);
  }

  /** Samples this many positions about the centre fully, along each axis. The default is 0. */
  public SamplingPattern centre(int size) {
    if (size < 0) {
      throw new IllegalArgumentException("the centre's size must not be negative, but is " + size);
    }
    centre = size;
    return this;
  }

  /**
   * Sets f in the random patterns' density 1 / (1 + f r)², where r is 1 at the end of each axis.
   * The default is 3, and 0 is uniform.
   */
  public SamplingPattern falloff(double f) {
    if (!(f >= 0 && f <= 1000)) {
      throw new IllegalArgumentException("the falloff is from 0 to 1000, not " + f);
    }
    falloff = f;
    return this;
  }

  /** Sets the seed of the random patterns. The default is 0. */
  public SamplingPattern seed(long value) {
    seed = value;
    return this;
  }

  /** Returns every {@code step}th position along the first axis, as {@link #caipi} counts them. */
  public ComplexArray regular(int step) {
    return caipi(step, 1, 0);
  }

  /** Returns a grid with these steps along the two axes, as {@link #caipi} counts them. */
  public ComplexArray regular(int firstStep, int secondStep) {
    return caipi(firstStep, secondStep, 0);
  }

  /**
   * Returns a grid in which each sampled position along the first axis moves the samples along the
   * second by {@code shift} more. The first frame holds the centre of k-space, and later ones move
   * the grid on, so that firstStep × secondStep frames cover all of it.
   */
  public ComplexArray caipi(int firstStep, int secondStep, int shift) {
    if (firstStep < 1 || firstStep > width || secondStep < 1 || secondStep > height) {
      throw new IllegalArgumentException(
          "steps of "
              + firstStep
              + " and "
              + secondStep
              + " do not fit "
              + width
              + " x "
              + height
              + " positions");
    }
    return build(
        (plane, frame) -> {
          for (int i = 0; i < plane.taken.length; i++) {
            long first = plane.first(i) - frame % firstStep;
            long second = plane.second(i) - frame / firstStep - first / firstStep * shift;
            plane.taken[i] |= first % firstStep == 0 && second % secondStep == 0;
          }
        });
  }

  /** Returns independent random positions: one in {@code acceleration}, counting the centre. */
  public ComplexArray variableDensity(double acceleration) {
    int count = count(acceleration);
    SplittableRandom random = new SplittableRandom(seed);
    return build((plane, _) -> plane.draw(count, random));
  }

  /**
   * As {@link #variableDensity}, with the positions kept apart, so that there are no large gaps.
   */
  public ComplexArray poissonDisc(double acceleration) {
    int count = count(acceleration);
    SplittableRandom random = new SplittableRandom(seed);
    return build((plane, _) -> plane.throwDarts(count, random));
  }

  private int count(double acceleration) {
    long least = Math.max(1, Math.min(centre, width) * Math.min(centre, height));
    long count = Math.round((double) width * height / acceleration);
    if (!(acceleration >= 1) || count < least) {
      throw new IllegalArgumentException(
          "with this centre the acceleration is from 1 to "
              + (float) width * height / least
              + ", not "
              + acceleration);
    }
    return (int) count;
  }

  private ComplexArray build(ObjLongConsumer<PatternPlane> choose) {
    try (ComplexArray pattern = ComplexArray.allocate(shape)) {
      Pool.alone(
          () -> {
            long at = View.of(pattern).address();
            for (long frame = 0; frame < shape.without(Axis.spatial()).elements(); frame++) {
              PatternPlane plane = new PatternPlane(width, height, centre, falloff);
              choose.accept(plane, frame);
              for (boolean taken : plane.taken) {
                Raw.setComplex(at, taken ? 1 : 0, 0);
                at += View.ELEMENT;
              }
            }
          });
      return pattern.share();
    }
  }
}
