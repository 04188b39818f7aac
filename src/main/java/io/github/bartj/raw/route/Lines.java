package io.github.bartj.raw.route;

import io.github.bartj.array.ArrayMath;
import io.github.bartj.array.Axis;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Shape;
import io.github.bartj.mri.Whitening;
import io.github.bartj.raw.source.GhostPhase;
import io.github.bartj.raw.source.Part;
import io.github.bartj.raw.source.Ramps;
import io.github.bartj.raw.source.Region;
import io.github.bartj.raw.source.Source;
import java.io.IOException;
import java.util.Arrays;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Reads any box of a scan's lines, with the corrections that need no other line of k-space. */
final class Lines {
  private final Source source;
  private final Choices choices;
  private final Journal journal;
  private final @Nullable Whitening whitening;

  Lines(Source source, Choices choices, Journal journal) throws IOException {
    this.source = source;
    this.choices = choices;
    this.journal = journal;
    this.whitening = choices.wants(Stage.WHITEN) ? findWhitening() : null;
  }

  /** Returns a step's result and closes its input, whatever happens. */
  static ComplexArray replace(ComplexArray input, UnaryOperator<ComplexArray> step) {
    try (input) {
      return step.apply(input);
    }
  }

  /** The mean along some axes of the samples that are not zero. */
  static ComplexArray meanOfSampled(ComplexArray kspace, Axis... axes) {
    try (ComplexArray sampled = Coverage.sampled(kspace, Axis.COIL);
        ComplexArray counts = ArrayMath.sum(sampled, axes);
        ComplexArray sums = ArrayMath.sum(kspace, axes)) {
      return ArrayMath.divide(sums, counts);
    }
  }

  /** Reads a box of a part's own shape, corrected for ghosts, averaged and whitened. */
  ComplexArray read(Part part, Region region) throws IOException {
    ComplexArray lines =
        choices.wants(Stage.GHOSTS) ? aligned(part, region) : checked(part, region);
    if (lines.size(Axis.AVERAGE) > 1) {
      journal.note(Stage.AVERAGE, lines.size(Axis.AVERAGE) + " averages");
      lines = replace(lines, all -> meanOfSampled(all, Axis.AVERAGE));
    }
    return whitening == null ? lines : replace(lines, whitening::apply);
  }

  /** Gives maps of the physical coils the same mixing as k-space. */
  ComplexArray whiten(ComplexArray maps) {
    return whitening == null ? maps.contiguous() : whitening.apply(maps);
  }

  private ComplexArray checked(Part part, Region region) throws IOException {
    try (ComplexArray samples = source.read(part, region)) {
      boolean atStart = Arrays.stream(region.start()).allMatch(index -> index == 0);
      String from = atStart ? "" : ", counted from " + Arrays.toString(region.start()) + ",";
      ArrayMath.requireFinite(samples, "a sample of k-space" + from);
      return samples.share();
    }
  }

  private ComplexArray aligned(Part part, Region region) throws IOException {
    Optional<ComplexArray> alternating = source.directions(part, region);
    if (alternating.isEmpty()) {
      return regridded(part, region);
    }
    try (ComplexArray directions = alternating.get();
        ComplexArray lines = regridded(part, region)) {
      Optional<GhostPhase> correction = ghostCorrection(part, region, lines, directions);
      return correction.isEmpty() ? lines.share() : correction.get().apply(lines, directions);
    }
  }

  private ComplexArray regridded(Part part, Region region) throws IOException {
    Ramps ramps = source.encoding().rampTiming();
    if (ramps == null) {
      return checked(part, region);
    }
    journal.note(Stage.REGRID, "samples on the gradient's ramps");
    return replace(checked(part, region), ramps::regrid);
  }

  private Optional<GhostPhase> ghostCorrection(
      Part part, Region region, ComplexArray read, ComplexArray signs) throws IOException {
    Part own = Part.CALIBRATION_PHASE_CORRECTION;
    Part used =
        part == Part.CALIBRATION && source.shape(own).isPresent() ? own : Part.PHASE_CORRECTION;
    Optional<Region> box =
        source.shape(used).map(shape -> region.in(shape, source.shape(part).orElseThrow()));
    Optional<ComplexArray> alternating = box.flatMap(found -> source.directions(used, found));
    if (alternating.isEmpty()) {
      if (!GhostFromImage.applies(signs)) {
        return Optional.empty();
      }
      Optional<GhostPhase> found =
          source.shape(part).orElseThrow().size(Axis.PHASE2) == 1
              ? GhostFromImage.estimate(read, signs)
              : ghostOfVolume(part, region);
      journal.note(
          Stage.GHOSTS,
          found.isPresent()
              ? "linear phase from the image"
              : "left alone: no phase-correction lines in both directions, and no ghost in sight");
      return found;
    }
    try (ComplexArray directions = alternating.get();
        ComplexArray lines = regridded(used, box.orElseThrow())) {
      journal.note(Stage.GHOSTS, "linear phase from " + lines.size(Axis.PHASE1) + " lines");
      return Optional.of(GhostPhase.estimate(lines, directions));
    }
  }

  /** All slabs of a volume get the phase of its central partition. */
  private Optional<GhostPhase> ghostOfVolume(Part part, Region slab) throws IOException {
    long centre = source.shape(part).orElseThrow().size(Axis.PHASE2) / 2 - slab.start(Axis.PHASE2);
    Region plane = slab.range(Axis.PHASE2, centre, centre + 1);
    try (ComplexArray directions = source.directions(part, plane).orElseThrow();
        ComplexArray lines = regridded(part, plane)) {
      return GhostFromImage.estimate(lines, directions);
    }
  }

  private @Nullable Whitening findWhitening() throws IOException {
    long coils = source.shape().size(Axis.COIL);
    if (choices.noise != null) {
      choices.noise.shape().require(choices.noise.shape().with(Axis.COIL, coils), "the noise");
      return whiteningBy(choices.noise);
    }
    Optional<Shape> shape = source.shape(Part.NOISE);
    if (coils == 1 || shape.isEmpty() || shape.get().size(Axis.COIL) != coils) {
      return null;
    }
    try (ComplexArray noise = checked(Part.NOISE, Region.whole(shape.get()))) {
      try {
        return whiteningBy(noise);
      } catch (IllegalArgumentException singular) {
        journal.note(Stage.WHITEN, "left out: " + singular.getMessage());
        return null;
      }
    }
  }

  private Whitening whiteningBy(ComplexArray noise) {
    Whitening found = Whitening.of(noise).keepingUnits();
    journal.note(Stage.WHITEN, noise.shape().without(Axis.COIL).elements() + " noise samples");
    return found;
  }
}
