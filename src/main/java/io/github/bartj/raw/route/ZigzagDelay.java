package io.github.bartj.raw.route;

import io.github.bartj.array.ArrayMath;
import io.github.bartj.array.Axis;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Shape;
import io.github.bartj.linop.Nufft;
import io.github.bartj.linop.Trajectory;
import java.util.Locale;
import java.util.Optional;
import java.util.function.ToDoubleFunction;

/**
 * The lag of an echo-planar trajectory that is not cut into lines. It causes a ghost, and is found
 * as {@link GhostFromImage} finds its phase: the right one leaves the least sum of magnitudes.
 *
 * @param samples how much further along their path the samples really are
 */
record ZigzagDelay(double samples) implements Delays {
  private static final double MOST_SAMPLES = 4;
  private static final double SEARCH_STEP = 0.5;
  private static final double LEAST_GAIN = 0.02;
  private static final int FEWEST_LINES = 8;

  /** A step across the lines that is no longer, in cycles per field of view, stays on a line. */
  private static final double LEVEL = 1e-3;

  static Optional<Delays> estimate(ComplexArray kspace, ComplexArray cycles, Shape matrix) {
    if (matrix.size(Axis.PHASE2) > 1 || cycles.size(Axis.PHASE1) < 3 || !zigzags(cycles)) {
      return Optional.empty();
    }
    try (Trajectory planned = Trajectory.of(cycles, Trajectory.Unit.CYCLES_PER_FIELD_OF_VIEW);
        ComplexArray weights = planned.densityWeights(matrix);
        ComplexArray weighted = ArrayMath.multiply(kspace, weights)) {
      ToDoubleFunction<double[]> spread =
          lag -> new ZigzagDelay(lag[0]).spread(weighted, cycles, matrix);
      double asPlanned = spread.applyAsDouble(new double[1]);
      double[] start = CompassSearch.bestAlong(spread, MOST_SAMPLES, SEARCH_STEP, 1);
      double[] best = CompassSearch.minimum(spread, start, SEARCH_STEP / 2);
      return spread.applyAsDouble(best) < (1 - LEAST_GAIN) * asPlanned
          ? Optional.of(new ZigzagDelay(best[0]))
          : Optional.empty();
    }
  }

  /** Follows each readout's own path, which goes on straight beyond its ends. */
  @Override
  public ComplexArray applyTo(ComplexArray cycles) {
    int count = (int) cycles.size(Axis.PHASE1);
    float[] planned = cycles.toFloatArray();
    float[] real = new float[planned.length];
    for (int i = 0; i < real.length; i += 2) {
      int sample = i / 6 % count;
      int before = Math.clamp((long) Math.floor(sample + samples), 0, count - 2);
      int at = i + 6 * (before - sample);
      real[i] =
          (float) (planned[at] + (sample + samples - before) * (planned[at + 6] - planned[at]));
    }
    return ComplexArray.of(cycles.shape(), real);
  }

  @Override
  public String toString() {
    return String.format(Locale.ROOT, "%.2f samples, from the image", samples);
  }

  /** Whether most steps run along lines of axis 0, which take turns in their direction. */
  private static boolean zigzags(ComplexArray cycles) {
    float[] k = cycles.toFloatArray();
    int level = 0;
    int turns = 0;
    float direction = 0;
    for (int i = 6; i < k.length; i += 6) {
      boolean sameReadout = i / 6 % cycles.size(Axis.PHASE1) > 0;
      if (sameReadout && Math.abs(k[i + 2] - k[i - 4]) < LEVEL && k[i] != k[i - 6]) {
        level++;
        turns += direction * (k[i] - k[i - 6]) < 0 ? 1 : 0;
        direction = k[i] - k[i - 6];
      }
    }
    return 2 * level > k.length / 6 && turns >= FEWEST_LINES;
  }

  /** The gridded image's sum of magnitudes, relative to its norm; infinite beyond the matrix. */
  private double spread(ComplexArray weighted, ComplexArray cycles, Shape matrix) {
    Shape coils = weighted.shape().without(Axis.spatial()).broadcast(matrix);
    try (ComplexArray moved = applyTo(cycles);
        Trajectory trajectory = Trajectory.of(moved, Trajectory.Unit.CYCLES_PER_FIELD_OF_VIEW)) {
      if (!trajectory.fits(matrix)) {
        return Double.POSITIVE_INFINITY;
      }
      try (Nufft nufft = Nufft.of(trajectory, coils);
          ComplexArray images = nufft.applyAdjoint(weighted);
          ComplexArray image = ArrayMath.rss(images, Axis.COIL)) {
        double norm = ArrayMath.norm(image);
        return Math.pow(ArrayMath.norm(ArrayMath.sqrt(image, image)), 2) / norm;
      }
    }
  }
}
