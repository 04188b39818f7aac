package io.github.bartj.raw.route;

import io.github.bartj.array.ArrayMath;
import io.github.bartj.array.Axis;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Shape;
import io.github.bartj.mri.Nlinv;
import io.github.bartj.mri.sampling.DataScale;
import io.github.bartj.mri.sampling.Sampling;
import io.github.bartj.raw.route.Journal.Span;
import java.io.IOException;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/**
 * The central lines of a Cartesian slice, and the models of its coils that follow from them.
 *
 * @param completed whether NLINV filled their gaps
 */
record Calibration(ComplexArray lines, Cut cut, CoilMaps maps, boolean completed)
    implements AutoCloseable {
  /** Also settles the slice's compression. */
  static Calibration of(GridFrame first, Cut cut) throws IOException {
    CalibrationLines.Found found = CalibrationLines.choose(first, cut);
    try (ComplexArray all = found.lines()) {
      first.slice().chooseCompression(all);
      try (ComplexArray fewer = first.slice().compress(all)) {
        CoilMaps maps = CoilMaps.of(fewer);
        return new Calibration(fewer.share(), cut, maps, found.completed());
      }
    }
  }

  /**
   * The brightness of a frame with these central lines. They may have gaps, so it is that of the
   * calibration lines, times the ratio of both where both were measured.
   */
  double brightness(ComplexArray centre) {
    ComplexArray same = lines.centre(centre.shape());
    try (ComplexArray common = Coverage.sampled(centre, Axis.COIL);
        ComplexArray own = Coverage.sampled(same, Axis.COIL)) {
      ArrayMath.multiply(common, common, own);
      double norm = normWhere(same, common);
      return norm > 0 ? DataScale.ofKspace(same) * normWhere(centre, common) / norm : 0;
    }
  }

  /** The models of one plane, or of the whole frame, in the order in which they are tried. */
  List<Model> models(int plane, GridSamples samples) {
    return List.of(
        new Model("ESPIRiT", true, span -> shared(plane, samples, CoilMaps.Setting.USUAL, span)),
        new Model("maps of the frame's own", false, span -> own(samples, span)),
        new Model(
            "a smaller kernel", true, span -> shared(plane, samples, CoilMaps.Setting.SMALL, span)),
        new Model("NLINV's maps", false, span -> maps.nlinv(Nlinv.of(samples.kspace()), span)));
  }

  @Override
  public void close() {
    lines.close();
  }

  private Optional<ComplexArray> shared(
      int plane, GridSamples samples, CoilMaps.Setting setting, Span span) {
    try (ComplexArray own = cut.transformed(lines, plane)) {
      return espirit(own, samples, setting, span);
    }
  }

  /** For a frame whose contrast, or a patient whose position, is not that of the shared lines. */
  private Optional<ComplexArray> own(GridSamples samples, Span span) {
    ComplexArray kspace = samples.kspace();
    return Coverage.hasFullCentre(kspace, CalibrationLines.LEAST_CENTRE)
        ? espirit(kspace, samples, CoilMaps.Setting.USUAL, span)
        : Optional.empty();
  }

  /** A thin slab's planes are calibrated one by one, even where they must be solved together. */
  private Optional<ComplexArray> espirit(
      ComplexArray kspace, GridSamples samples, CoilMaps.Setting setting, Span span) {
    Shape grid = samples.grid();
    Axis thin = Collections.min(List.of(Axis.spatial()), Comparator.comparingLong(grid::size));
    if (grid.size(thin) == 1 || grid.size(thin) >= Samples.SHORT) {
      return maps.espirit(kspace, grid, samples.noise(), setting, span);
    }
    Shape most = Shape.of(Slice.CENTRE, Slice.CENTRE, Slice.CENTRE);
    ComplexArray region = Sampling.calibrationRegion(kspace, most);
    try (ComplexArray planes =
        ArrayMath.resize(region, region.shape().with(thin, grid.size(thin)))) {
      ComplexArray apart = Transforms.toImage(planes, thin).transpose(thin, Axis.SLICE);
      return maps.espirit(apart, grid.without(thin), samples.noise(), setting, span)
          .map(made -> Lines.replace(made, own -> own.transpose(thin, Axis.SLICE).copy()));
    }
  }

  private static double normWhere(ComplexArray kspace, ComplexArray pattern) {
    try (ComplexArray energy = ArrayMath.rss(kspace, Axis.COIL)) {
      return ArrayMath.norm(ArrayMath.multiply(energy, energy, pattern));
    }
  }
}
