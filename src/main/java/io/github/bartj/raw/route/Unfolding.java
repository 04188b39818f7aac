package io.github.bartj.raw.route;

import io.github.bartj.array.ArrayMath;
import io.github.bartj.array.Axis;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.internal.Unsettled;
import java.util.Locale;

/**
 * Refuses Cartesian frames whose aliases cannot be told from the object. They fit the samples as
 * well as the object does, so no residual would show them.
 */
record Unfolding(Slice slice, Coverage coverage) {
  /** An object folds over if its edge rows have this share of the mean row's energy. */
  private static final double BRIGHT_EDGE = 0.25;

  /** The misfit of maps that are right. */
  private static final double CLOSE = 0.025;

  /** Without central lines, regular undersampling needs a coil for each alias. */
  void requireCoils() {
    int coils = slice.compressedCoils();
    if (isDefault() && coverage.skipsRegularly() && coils * coverage.density() < 0.9) {
      throw refusal(
          String.format(
              Locale.ROOT,
              "has one line in %.0f throughout, which %s cannot unfold",
              1 / coverage.density(),
              coils == 1 ? "one coil" : coils + " coils"));
    }
  }

  /** An object that folds over has one more alias, and maps that a few lines do not determine. */
  void requireRoomForFolds(Ladder.Solved solved, GridSamples samples, Calibration calibration) {
    boolean twoSets = solved.maps().size(Axis.MAPS) > 1;
    if (!isDefault() || coverage.isFull() || !(twoSets || calibration.completed())) {
      return;
    }
    double factor = outerAcceleration(samples);
    boolean fewCoils = twoSets && slice.compressedCoils() < factor + 1;
    Outcome outcome = solved.outcome();
    boolean doubtful = factor > 2 || outcome.model() > 0 || outcome.residual().misfit() > CLOSE;
    if (fewCoils || (calibration.completed() && doubtful && foldsOver(solved.image()))) {
      throw refusal(
          "shows an object larger than the field of view, and has too few "
              + (fewCoils ? "coils" : "central lines")
              + " to unfold both that and the undersampling");
    }
  }

  private boolean isDefault() {
    return slice.choices.method.equals(Choices.AUTO) && slice.choices.prior == null;
  }

  private double outerAcceleration(GridSamples samples) {
    ComplexArray outer = coverage.box(samples.outer());
    return ArrayMath.realDot(outer, outer)
        / ArrayMath.realDot(outer, coverage.box(samples.roots()));
  }

  private boolean foldsOver(ComplexArray image) {
    for (Axis axis : image.shape().only(Axis.spatial()).axes()) {
      ComplexArray edge = image.slice(axis, 0);
      double mean = ArrayMath.realDot(image, image) / (double) image.size(axis);
      if (coverage.hasGapsAlong(axis) && ArrayMath.realDot(edge, edge) > BRIGHT_EDGE * mean) {
        return true;
      }
    }
    return false;
  }

  private Unsettled refusal(String reason) {
    return new Unsettled(
        "k-space ("
            + slice.region.size()
            + ") "
            + reason
            + "; name a method to see the image with its aliases",
        "method");
  }
}
