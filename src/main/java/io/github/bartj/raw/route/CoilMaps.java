package io.github.bartj.raw.route;

import io.github.bartj.array.ArrayMath;
import io.github.bartj.array.Axis;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Shape;
import io.github.bartj.bart.BartException;
import io.github.bartj.internal.memory.Rounds;
import io.github.bartj.mri.CoilCompression;
import io.github.bartj.mri.Espirit;
import io.github.bartj.mri.Nlinv;
import io.github.bartj.raw.route.Journal.Span;
import java.util.Optional;

/**
 * Makes the maps of one slice. One virtual coil sets their phase, which keeps it smooth across
 * planes and comparable between frames, whichever model made them.
 */
record CoilMaps(CoilCompression reference) {
  private static final double THRESHOLD = 1e-3;

  /** The region's energy is about this part of the calibration matrix's largest eigenvalue. */
  private static final double FILLING = 0.3;

  private static final double MOST_THRESHOLD = 0.3;

  /** A second set that explains less than 1.5 % of the samples' norm only slows the solver. */
  private static final double FOLDED = 0.015 * 0.015;

  private static final double MOSTLY_NOISE = 0.3;
  private static final int NLINV_STEPS = 10;

  /** ESPIRiT's kernel, the eigenvalue below which its maps end, and whether it may add a set. */
  record Setting(int kernel, double crop, boolean folds) {
    static final Setting USUAL = new Setting(6, 0.8, true);

    /** For a trajectory, whose small errors would pass for a second set. */
    static final Setting ONE_SET = new Setting(6, 0.8, false);

    /** For regions that hold too few patches to bring the eigenvalues near 1. */
    static final Setting SMALL = new Setting(4, 0.5, true);

    Setting folding(boolean allowed) {
      return new Setting(kernel, crop, allowed);
    }
  }

  static CoilMaps of(ComplexArray samples) {
    return new CoilMaps(CoilCompression.of(samples).keep(1));
  }

  /**
   * ESPIRiT's maps, with a second set if the object folds over anywhere.
   *
   * @param centre the middle of the grid's k-space, with any planes along {@link Axis#SLICE}
   * @param noise the variance of one of its samples
   */
  Optional<ComplexArray> espirit(
      ComplexArray centre, Shape grid, double noise, Setting setting, Span span) {
    Shape one = grid.only(Axis.spatial()).with(Axis.COIL, centre.size(Axis.COIL));
    long planes = centre.size(Axis.SLICE);
    if (planes == 1) {
      return ofPlane(centre, one, noise, setting, span).map(this::finished);
    }
    long sets = setting.folds() ? Math.min(2, centre.size(Axis.COIL)) : 1;
    try (ComplexArray all =
        ComplexArray.zeros(one.with(Axis.MAPS, sets).with(Axis.SLICE, planes))) {
      for (long plane : Rounds.of(planes)) {
        Span own = span.share(plane, planes);
        try (ComplexArray maps =
            ofPlane(centre.slice(Axis.SLICE, plane), one, noise, setting, own).orElse(null)) {
          if (maps != null) {
            all.slice(Axis.SLICE, plane).range(Axis.MAPS, 0, maps.size(Axis.MAPS)).copyFrom(maps);
          }
        }
      }
      return ArrayMath.norm(all) > 0 ? Optional.of(finished(all.share())) : Optional.empty();
    }
  }

  /** NLINV's maps, which need no fully sampled centre. */
  Optional<ComplexArray> nlinv(Nlinv problem, Span span) {
    problem.iterations(NLINV_STEPS);
    problem.onIteration(state -> span.reach((double) state.iteration() / state.iterations()));
    try (Nlinv.Result factors = problem.run()) {
      return Optional.of(finished(factors.maps().share()));
    }
  }

  private static Optional<ComplexArray> ofPlane(
      ComplexArray centre, Shape shape, double noise, Setting setting, Span span) {
    Shape box = centre.shape();
    double patches = 1;
    double elements = (double) centre.size(Axis.COIL);
    for (Axis axis : box.only(Axis.spatial()).axes()) {
      box = box.with(axis, Math.min(Slice.CENTRE, box.size(axis)));
      long kernel = Math.min(Math.ceilDiv(box.size(axis), 3), setting.kernel());
      patches *= (double) (box.size(axis) - kernel + 1);
      elements *= (double) kernel;
    }
    double share = noise / Math.pow(ArrayMath.norm(centre.centre(box)), 2);
    // The largest eigenvalue of a matrix of noise, which must not be taken for signal.
    double floor = FILLING * share * Math.pow(Math.sqrt(patches) + Math.sqrt(elements), 2);
    double noiseShare = share * (double) box.elements();
    boolean mayFold = setting.folds() && centre.size(Axis.COIL) > 1;
    double folded =
        noiseShare > MOSTLY_NOISE ? 1 : FOLDED + 2 * noiseShare / (double) centre.size(Axis.COIL);
    try (ComplexArray padded =
        centre.shape().equals(shape) ? centre.contiguous() : ArrayMath.resize(centre, shape)) {
      Espirit espirit = Espirit.of(padded).kernelUpTo(setting.kernel()).onProgress(span::reach);
      boolean noisy = floor > 2 * THRESHOLD;
      espirit.threshold(noisy ? Math.min(floor, MOST_THRESHOLD) : THRESHOLD);
      // Faint tissue sinks below a raised threshold, and must not be cropped for that.
      espirit.crop(noisy ? 0 : setting.crop());
      return Optional.of((mayFold ? espirit.secondSetAbove(folded) : espirit).run());
    } catch (IllegalArgumentException | BartException noMaps) {
      // The region is too small or empty, or gives no eigenvalue near 1. The next model is tried.
      return Optional.empty();
    }
  }

  /** Takes over the maps, leaves out a second set that is empty, and sets their phase. */
  private ComplexArray finished(ComplexArray maps) {
    try (maps) {
      // Maps have norm 1 in each voxel, and a single voxel is not worth a set.
      boolean folds = maps.size(Axis.MAPS) > 1 && ArrayMath.norm(maps.slice(Axis.MAPS, 1)) > 1.2;
      ComplexArray used = folds ? maps : maps.slice(Axis.MAPS, 0);
      try (ComplexArray phase = reference.apply(used)) {
        return ArrayMath.multiplyConjugate(used.like(used.shape()), used, Pocs.keepPhase(phase));
      }
    }
  }
}
