package io.github.bartj.raw;

import io.github.bartj.array.ArrayMath;
import io.github.bartj.array.Axis;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Shape;
import io.github.bartj.mri.DataScale;
import io.github.bartj.mri.Nlinv;
import io.github.bartj.mri.Pics;
import io.github.bartj.raw.Journal.Span;
import io.github.bartj.raw.Recon.Step;
import io.github.bartj.raw.Scan.Part;
import java.io.IOException;
import java.util.Locale;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A slice or slab of Cartesian k-space. A volume whose readout is fully sampled is transformed
 * along it and solved plane by plane, with one block of planes in memory at a time.
 */
final class CartesianSlice extends Slice {
  private static final int ITERATIONS = 60;

  /** The fewest central lines from which ESPIRiT gives maps worth having. */
  private static final int LEAST_CENTRE = 10;

  private static final int LEAST_CENTRE_TO_COMPLETE = 3;
  private static final int COMPLETING_STEPS = 12;

  /** The axis along which a block holds its planes, each of them contiguous. */
  private static final Axis PLANES = Axis.MAPS;

  private boolean prepared;
  private @Nullable ComplexArray centre;
  private @Nullable ComplexArray maps;
  private @Nullable PlaneMaps planeMaps;

  CartesianSlice(Plan plan, Region region) {
    super(plan, region);
  }

  @Override
  boolean reconstruct(Region frame, ComplexArray image, Span span) throws IOException {
    try (Slabs slabs = new Slabs(plan, Part.KSPACE, frame)) {
      Coverage coverage = new Coverage(slabs.shape());
      slabs.forEach(coverage::add);
      if (coverage.isEmpty()) {
        return false;
      }
      boolean direct = choices.direct(plan.coils() == 1 || coverage.isFull());
      if (!prepared && (!direct || choices.virtualCoils > 0)) {
        prepare(slabs, direct);
      }
      note(coverage, direct);
      if (coverage.separates()) {
        solvePlanes(slabs, coverage, direct, image, span);
      } else {
        solveWhole(slabs, coverage, direct, image, span);
      }
      return true;
    }
  }

  private void note(Coverage coverage, boolean direct) {
    String sampled =
        coverage.isFull()
            ? "fully sampled"
            : String.format(Locale.ROOT, "%.1f %% sampled", 100 * coverage.density());
    String route = direct ? "inverse FFT" + describeCombination() : describeSolver(ITERATIONS);
    String planes = coverage.separates() ? ", plane by plane" : "";
    journal.note(Step.SOLVE, route + " (" + sampled + planes + ")");
    if (fills(coverage, direct)) {
      journal.note(Step.PARTIAL_FOURIER, "POCS along " + coverage.partialAxes());
    }
  }

  private boolean fills(Coverage coverage, boolean direct) {
    return choices.wants(Step.PARTIAL_FOURIER)
        && !coverage.partialAxes().isEmpty()
        && (!direct || coverage.isFull());
  }

  private void prepare(Slabs first, boolean direct) throws IOException {
    boolean calibrates = !direct && choices.maps == null && plan.coils() > 1;
    try (ComplexArray lines = calibrates ? calibrationLines(first) : first.centre(CENTRE)) {
      chooseCompression(lines);
      centre = calibrates ? owned.own(compress(lines)) : null;
    }
    if (!direct) {
      ComplexArray known = knownMaps();
      maps = known == null ? null : owned.own(known);
    }
    prepared = !direct;
  }

  /** Separate calibration lines, else the first frame's centre, else the frames' mean centre. */
  private ComplexArray calibrationLines(Slabs first) throws IOException {
    if (plan.source().hasSeparateCalibration()) {
      try (Slabs separate = new Slabs(plan, Part.CALIBRATION, frames().iterator().next())) {
        journal.note(Step.CALIBRATE, "ESPIRiT on the separate calibration lines");
        return separate.centre(CENTRE);
      }
    }
    try (ComplexArray own = first.centre(CENTRE)) {
      if (hasFullCentre(own, LEAST_CENTRE)) {
        journal.note(Step.CALIBRATE, "ESPIRiT on the centre of k-space");
        return own.share();
      }
      try (ComplexArray mean = meanCentre(own.shape())) {
        if (hasFullCentre(mean, LEAST_CENTRE)) {
          journal.note(Step.CALIBRATE, "ESPIRiT on the mean of " + frameCount() + " frames");
          return mean.share();
        }
        if (!hasFullCentre(mean, LEAST_CENTRE_TO_COMPLETE)) {
          throw new IllegalArgumentException(
              "k-space ("
                  + region.size()
                  + ") is undersampled and lacks the "
                  + LEAST_CENTRE_TO_COMPLETE
                  + " adjacent central lines that coil maps need at least; give maps");
        }
        journal.note(Step.CALIBRATE, "ESPIRiT on the centre of k-space, completed by NLINV");
        return completed(mean);
      }
    }
  }

  /** Fills the gaps of the central lines, which is a small problem at their low resolution. */
  private static ComplexArray completed(ComplexArray lines) {
    Shape small = lines.shape().with(Axis.READ, Math.min(CENTRE, lines.size(Axis.READ)));
    try (ComplexArray measured = lines.centre(small).copy();
        Nlinv.Result factors = Nlinv.of(measured).iterations(COMPLETING_STEPS).run();
        ComplexArray coils = ArrayMath.multiply(factors.image(), factors.maps())) {
      return ArrayMath.resize(Transforms.toKspace(coils, Axis.spatial()), lines.shape());
    }
  }

  private ComplexArray meanCentre(Shape shape) throws IOException {
    try (ComplexArray sums = ComplexArray.zeros(shape);
        ComplexArray counts = ComplexArray.zeros(shape.without(Axis.COIL))) {
      for (Region frame : frames()) {
        try (Slabs slabs = new Slabs(plan, Part.KSPACE, frame);
            ComplexArray lines = slabs.centre(CENTRE);
            ComplexArray sampled = Coverage.sampled(lines, Axis.COIL)) {
          ArrayMath.combine(sums, 1, sums, 1, lines);
          ArrayMath.combine(counts, 1, counts, 1, sampled);
        }
      }
      return ArrayMath.divide(sums, counts);
    }
  }

  private static boolean hasFullCentre(ComplexArray lines, int size) {
    Shape box = lines.shape();
    for (Axis axis : Axis.spatial()) {
      box = box.with(axis, Math.min(size, box.size(axis)));
    }
    try (ComplexArray sampled = Coverage.sampled(lines.centre(box), Axis.COIL)) {
      return ArrayMath.realDot(sampled, sampled) == (double) sampled.shape().elements();
    }
  }

  private void solveWhole(
      Slabs slabs, Coverage coverage, boolean direct, ComplexArray image, Span span)
      throws IOException {
    Span solving = span;
    if (!direct && maps == null && centre != null) {
      maps = owned.own(espirit(centre, plan.solved(), span.part(0, CALIBRATING)));
      solving = span.part(CALIBRATING, 1);
    }
    try (ComplexArray kspace =
        ComplexArray.allocate(slabs.shape().with(Axis.COIL, compressedCoils()))) {
      slabs.forEach(
          (slab, first) -> {
            try (ComplexArray fewer = compress(slab)) {
              kspace.range(Axis.PHASE2, first, first + slab.size(Axis.PHASE2)).copyFrom(fewer);
            }
          });
      solve(kspace, direct ? null : maps, coverage, 0, image, solving);
    }
  }

  private void solvePlanes(
      Slabs slabs, Coverage coverage, boolean direct, ComplexArray image, Span span)
      throws IOException {
    long count = image.size(Axis.READ);
    long offset = plan.solved().size(Axis.READ) / 2 - count / 2;
    double scale = direct ? 0 : brightness(slabs);
    for (long from = 0; from < count; from += Math.min(choices.block, count)) {
      long to = from + Math.min(choices.block, count - from);
      try (ComplexArray block = readPlanes(slabs, offset + from, offset + to)) {
        for (long x = from; x < to; x++) {
          Span share = span.share(x, count);
          ComplexArray kspace = block.slice(PLANES, x - from);
          ComplexArray plane = image.slice(Axis.READ, x);
          if (ArrayMath.norm(kspace) == 0) {
            plane.fill(0, 0);
            continue;
          }
          try (ComplexArray coilMaps =
              direct ? null : mapsAt(offset + x, share.part(0, CALIBRATING))) {
            solve(kspace, coilMaps, coverage, scale, plane, share.part(CALIBRATING, 1));
          }
        }
      }
    }
  }

  /** One scale for all planes; their own would turn the noise of an empty plane into signal. */
  private double brightness(Slabs slabs) throws IOException {
    try (ComplexArray lines = slabs.centre(CENTRE)) {
      double share = (double) lines.shape().elements() / (double) slabs.shape().elements();
      return DataScale.ofKspace(lines) * Math.sqrt(share);
    }
  }

  private ComplexArray readPlanes(Slabs slabs, long from, long to) throws IOException {
    Shape plane = slabs.shape().without(Axis.READ).with(Axis.COIL, compressedCoils());
    try (ComplexArray block = ComplexArray.allocate(plane.with(PLANES, to - from))) {
      slabs.forEach(
          (slab, first) -> {
            try (ComplexArray fewer = compress(slab);
                ComplexArray profiles = fewer.copy()) {
              Transforms.toImage(profiles, Axis.READ);
              block
                  .range(Axis.PHASE2, first, first + slab.size(Axis.PHASE2))
                  .copyFrom(profiles.range(Axis.READ, from, to).transpose(Axis.READ, PLANES));
            }
          });
      return block.share();
    }
  }

  private ComplexArray mapsAt(long x, Span span) {
    if (maps != null) {
      return maps.slice(Axis.READ, x).copy();
    }
    if (planeMaps == null) {
      boolean keep = frameCount() > 1 && choices.block >= plan.matrix().size(Axis.READ);
      planeMaps = owned.own(new PlaneMaps(Objects.requireNonNull(centre), plan.solved(), keep));
    }
    return planeMaps.at(x, span);
  }

  /** Overwrites k-space. Without maps it takes the direct route; a scale of 0 is estimated. */
  private void solve(
      ComplexArray kspace,
      @Nullable ComplexArray coilMaps,
      Coverage coverage,
      double scale,
      ComplexArray image,
      Span span) {
    boolean fills = fills(coverage, coilMaps == null);
    ComplexArray solved;
    if (coilMaps == null) {
      ComplexArray full = fills ? PartialFourier.fill(kspace, coverage) : kspace.share();
      solved = Lines.replace(full, lines -> combine(Transforms.toImage(lines, Axis.spatial())));
    } else {
      Pics pics = solver(kspace, coilMaps, ITERATIONS, span);
      solved = (scale > 0 ? pics.scale(scale) : pics).run();
      if (fills) {
        solved = Lines.replace(solved, blurred -> sharpen(blurred, coverage));
      }
    }
    try (ComplexArray result = solved) {
      image.copyFrom(result.centre(image.shape()));
    }
    span.reach(1);
  }

  private static ComplexArray sharpen(ComplexArray image, Coverage coverage) {
    Transforms.toKspace(image, Axis.spatial());
    return Transforms.toImage(PartialFourier.fill(image, coverage), Axis.spatial());
  }
}
