package io.github.bartj.raw;

import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Shape;
import io.github.bartj.io.Geometry;
import io.github.bartj.io.ImageHeader;
import io.github.bartj.io.Label;
import io.github.bartj.linop.Trajectory;
import io.github.bartj.mri.Ringing;
import io.github.bartj.mri.Shading;
import io.github.bartj.raw.Recon.Step;
import io.github.bartj.raw.source.Encoding;
import io.github.bartj.raw.source.Source;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The steps that change a finished image's values or name its patient, and so run only when they
 * are asked for.
 */
final class Finishing {
  private final Set<Step> wanted = EnumSet.noneOf(Step.class);

  void set(Step step, boolean on) {
    var _ = on ? wanted.add(step) : wanted.remove(step);
  }

  /** Works in place, and notes what it did among the steps. */
  void apply(
      ComplexArray image, Source source, @Nullable Trajectory given, Map<Step, String> steps) {
    if (wanted.contains(Step.RINGING)) {
      Ringing.filter(image, measuredShares(source, given, image.shape()));
      steps.put(Step.RINGING, "a Hann window over the measured k-space");
    }
    if (wanted.contains(Step.SHADING)) {
      steps.put(
          Step.SHADING,
          String.format(
              Locale.ROOT,
              "divided by a smooth field that varies %.2f-fold",
              Shading.correct(image)));
    }
  }

  ImageHeader header(Scan scan, Optional<Geometry> geometry, Map<Step, String> steps) {
    Map<Label, String> labels = Map.of();
    if (wanted.contains(Step.PATIENT)) {
      labels = scan.patient();
      String names = labels.keySet().stream().map(Label::label).collect(Collectors.joining(", "));
      steps.put(Step.PATIENT, labels.isEmpty() ? "the scan names none" : "copied " + names);
    }
    return new ImageHeader(geometry, scan.parameters(), labels);
  }

  /** An image has more voxels than samples if the scan or the caller asked to interpolate it. */
  private static double[] measuredShares(Source source, @Nullable Trajectory given, Shape image) {
    Encoding encoding = source.encoding();
    boolean cartesian = given == null && encoding.cartesian();
    Shape reach = encoding.matrix();
    if (given != null) {
      reach = given.unit() == Trajectory.Unit.CYCLES_PER_FIELD_OF_VIEW ? given.matrix() : image;
    }
    Shape measured = cartesian ? source.shape() : reach;
    double[] shares = new double[3];
    Arrays.setAll(
        shares,
        axis -> {
          long grid = Math.max(cartesian ? encoding.grid().size(axis) : 1, image.size(axis));
          return measured.size(axis) > 1
              ? Math.min(1, (double) measured.size(axis) / (double) grid)
              : 1;
        });
    return shares;
  }
}
