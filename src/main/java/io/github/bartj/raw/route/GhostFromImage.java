package io.github.bartj.raw.route;

import io.github.bartj.array.ArrayMath;
import io.github.bartj.array.Axis;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Shape;
import io.github.bartj.internal.parallel.Pool;
import io.github.bartj.raw.source.GhostPhase;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;

/**
 * Finds the phase between the two directions of a plane's lines without reference lines. No phase
 * changes the image's energy, and the right one gathers it in the fewest voxels: the sum of their
 * magnitudes is least.
 */
final class GhostFromImage {
  /** A smaller gain is the object's own doing: a ghost of 1 % gives more. */
  private static final double LEAST_GAIN = 0.003;

  private static final int PHASES = 32;
  private static final double PHASE_STEP = 2 * Math.PI / PHASES;

  /** Each sample by which the two directions' echoes are apart is a turn of slope. */
  private static final double MOST_SLOPE = 8 * 2 * Math.PI;

  private static final double SLOPE_STEP = 0.5;

  private final int width;
  private final int height;

  /** For each voxel and all coils: the two directions' energy, and their product. Interleaved. */
  private final float[] energy;

  private final float[] product;

  private GhostFromImage(ComplexArray energy, ComplexArray product) {
    width = (int) energy.size(Axis.READ);
    height = (int) energy.size(Axis.PHASE1);
    this.energy = energy.toFloatArray();
    this.product = product.toFloatArray();
  }

  /** Whether lines run both ways. Those of one bipolar echo do not. */
  static boolean applies(ComplexArray directions) {
    try (ComplexArray sum = ArrayMath.sum(directions, directions.shape().axes())) {
      return ArrayMath.norm(sum) < ArrayMath.realDot(directions, directions) - 0.5;
    }
  }

  /** Returns a phase if it makes the image of one plane of k-space clearly better. */
  static Optional<GhostPhase> estimate(ComplexArray lines, ComplexArray directions) {
    Shape plane = lines.shape().only(Axis.READ, Axis.PHASE1);
    double norm = ArrayMath.norm(lines);
    AtomicReference<GhostPhase> found = new AtomicReference<>();
    try (ComplexArray forward = image(lines, directions, norm > 0 ? 1 / norm : 0);
        ComplexArray backward = image(lines, directions, norm > 0 ? -1 / norm : 0);
        ComplexArray energy = ComplexArray.allocate(plane);
        ComplexArray product = ComplexArray.allocate(plane)) {
      ArrayMath.multiplyConjugate(energy, forward, forward);
      ArrayMath.multiplyAdd(energy, backward, backward, true);
      if (ArrayMath.norm(ArrayMath.multiplyConjugate(product, forward, backward)) > 0) {
        Pool.alone(() -> new GhostFromImage(energy, product).search().ifPresent(found::set));
      }
    }
    return Optional.ofNullable(found.get());
  }

  /** The coils' images of the lines whose direction has the factor's sign, times its size. */
  private static ComplexArray image(ComplexArray lines, ComplexArray directions, double factor) {
    try (ComplexArray chosen = ArrayMath.scale(directions, factor);
        ComplexArray kspace = ArrayMath.multiply(lines, ArrayMath.positive(chosen, chosen))) {
      return Transforms.toImage(kspace, Axis.READ, Axis.PHASE1).share();
    }
  }

  private Optional<GhostPhase> search() {
    double[] best = CompassSearch.minimum(this::sum, coarse(), PHASE_STEP, SLOPE_STEP);
    double least = sum(best);
    if (!(least < (1 - LEAST_GAIN) * sum(new double[2]))) {
      return Optional.empty();
    }
    // Half a turn more swaps the object and its ghost, which is as sharp an image.
    double small = Math.IEEEremainder(best[0], Math.PI);
    double[] near = {small, best[1]};
    double[] far = {small - Math.copySign(Math.PI, small), best[1]};
    boolean tied = Math.abs(sum(near) - sum(far)) < LEAST_GAIN * least;
    boolean swaps =
        tied
            ? sum(far, height / 4, height - height / 4)
                > 1.2 * sum(near, height / 4, height - height / 4)
            : sum(far) < sum(near);
    return Optional.of(new GhostPhase(swaps ? far[0] : small, best[1]));
  }

  /** Tries all offsets and slopes on a table of each column's sum under a few phases. */
  private double[] coarse() {
    double[] table = new double[width * PHASES];
    for (int i = 0; i < table.length; i++) {
      table[i] = column(i / PHASES, i % PHASES * PHASE_STEP, 0, height);
    }
    double[] best = new double[2];
    double least = Double.POSITIVE_INFINITY;
    for (double slope = -MOST_SLOPE; slope <= MOST_SLOPE; slope += SLOPE_STEP) {
      double[] sums = new double[PHASES];
      for (int x = 0; x < width; x++) {
        int turned = Math.floorMod(Math.round(slope * position(x) / PHASE_STEP), PHASES);
        for (int offset = 0; offset < PHASES; offset++) {
          sums[offset] += table[x * PHASES + (turned + offset) % PHASES];
        }
      }
      for (int offset = 0; offset < PHASES; offset++) {
        if (sums[offset] < least) {
          least = sums[offset];
          best = new double[] {offset * PHASE_STEP, slope};
        }
      }
    }
    return best;
  }

  private double sum(double[] phase) {
    return sum(phase, 0, height);
  }

  /** The sum of the magnitudes in some rows, once an offset and a slope are taken out. */
  private double sum(double[] phase, int from, int to) {
    double sum = 0;
    for (int x = 0; x < width; x++) {
      sum += column(x, phase[0] + phase[1] * position(x), from, to);
    }
    return sum;
  }

  private double column(int x, double phase, int from, int to) {
    double cosine = 2 * StrictMath.cos(phase);
    double sine = 2 * StrictMath.sin(phase);
    double sum = 0;
    for (int at = 2 * (from * width + x); at < 2 * to * width; at += 2 * width) {
      sum += Math.sqrt(Math.abs(energy[at] + cosine * product[at] + sine * product[at + 1]));
    }
    return sum;
  }

  private double position(int x) {
    int centre = width / 2;
    return (double) (x - centre) / width;
  }
}
