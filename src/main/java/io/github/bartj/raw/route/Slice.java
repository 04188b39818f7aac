package io.github.bartj.raw.route;

import io.github.bartj.array.ArrayMath;
import io.github.bartj.array.Axis;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Device;
import io.github.bartj.array.Shape;
import io.github.bartj.internal.memory.Fit;
import io.github.bartj.internal.memory.Ledger;
import io.github.bartj.internal.memory.View;
import io.github.bartj.internal.memory.Workspace;
import io.github.bartj.mri.CoilCompression;
import io.github.bartj.mri.Espirit;
import io.github.bartj.mri.Pics;
import io.github.bartj.prior.Priors;
import io.github.bartj.raw.route.Journal.Span;
import io.github.bartj.raw.source.Reading;
import io.github.bartj.raw.source.Region;
import java.io.IOException;
import java.util.Locale;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;

/**
 * The reconstruction of one slice or slab. Its frames and echoes share one coil compression and one
 * set of maps, so that their phases can be compared.
 */
abstract class Slice implements AutoCloseable {
  /** The lines about the centre of k-space that are kept for calibration. */
  static final int CENTRE = 24;

  /** The share of a frame's time that calibration takes, for reporting progress. */
  static final double CALIBRATING = 0.3;

  private static final double WEIGHT = 0.005;
  private static final int FEW_COILS = 12;
  private static final double KEPT_ENERGY = 0.999;

  final Plan plan;
  final Choices choices;
  final Journal journal;
  final Region region;
  final Workspace owned = new Workspace();
  private @Nullable CoilCompression compression;

  Slice(Plan plan, Region region) {
    this.plan = plan;
    this.choices = plan.choices();
    this.journal = plan.journal();
    this.region = region;
  }

  /** Writes one frame's image, and returns false if the frame has no samples. */
  abstract boolean reconstruct(Region frame, ComplexArray image, Span span) throws IOException;

  @Override
  public void close() {
    owned.close();
  }

  Iterable<Region> frames() {
    return region.split(Plan.frameAxes(region.size()));
  }

  long frameCount() {
    return region.size().only(Plan.frameAxes(region.size())).elements();
  }

  void chooseCompression(ComplexArray samples) {
    int coils = plan.coils();
    if (!choices.wants(Stage.COMPRESS) || (choices.virtualCoils == 0 && coils <= FEW_COILS)) {
      return;
    }
    CoilCompression all = CoilCompression.of(samples);
    int kept =
        choices.virtualCoils > 0
            ? choices.virtualCoils
            : Ledger.skipsWork() ? coils : Math.max(FEW_COILS, all.keepEnergy(KEPT_ENERGY).coils());
    if (kept < coils) {
      compression = all.keep(kept);

      journal.note(
          Stage.COMPRESS,
          String.format(
              Locale.ROOT,
              "%d to %d coils, with %.2f %% of the energy",
              coils,
              kept,
              100 * compression.energy()));
    }
  }

  /** Returns an array for the caller to close, which may share its input's memory. */
  ComplexArray compress(ComplexArray data) {
    return compression == null ? data.contiguous() : compression.apply(data);
  }

  int compressedCoils() {
    return compression == null ? plan.coils() : compression.coils();
  }

  /** The maps that need no calibration: the user's, or 1 for a single coil. */
  @Nullable ComplexArray knownMaps() {
    ComplexArray given = choices.maps;
    Shape expected = plan.solved().with(Axis.COIL, plan.coils());
    if (given == null) {
      return plan.coils() == 1 ? ComplexArray.ones(expected) : null;
    }
    given.shape().without(Plan.sliceAxes()).require(expected, "the array of maps");
    Shape slices = plan.source().shape().only(Plan.sliceAxes());
    given.shape().only(Plan.sliceAxes()).requireBroadcastsTo(slices, "the maps", "k-space");
    journal.note(Stage.CALIBRATE, "the given maps");
    try (ComplexArray own =
        region.in(given.shape(), plan.source().shape()).of(given).to(Device.cpu())) {
      return Lines.replace(plan.lines().whiten(own), this::compress);
    }
  }

  /** ESPIRiT's maps on a grid, from the centre of its k-space. */
  static ComplexArray espirit(ComplexArray centre, Shape grid, Span span) {
    Shape shape = grid.with(Axis.COIL, centre.size(Axis.COIL));
    try (ComplexArray padded =
        centre.shape().equals(shape) ? centre.contiguous() : ArrayMath.resize(centre, shape)) {
      return Espirit.of(padded).onProgress(span::reach).run();
    }
  }

  /**
   * Runs a frame's job so many of its parts at a time as fit the memory limit, or refuses it. The
   * job is rehearsed first, so it must not keep what it makes, but return it.
   */
  <T> T fitted(Region frame, long parts, LongFunction<Reading<T>> job) {
    long elements = Math.max(frame.size().elements(), plan.grid().elements() * plan.coils());
    return Fit.run(
        "the reconstruction", elements * View.ELEMENT, parts, size -> job.apply(size).unchecked());
  }

  /** The solver with the user's settings, or else with these. */
  Pics solver(ComplexArray kspace, ComplexArray maps, int iterations, Span span) {
    return Pics.of(kspace, maps)
        .device(device())
        .prior(choices.prior != null ? choices.prior : Priors.wavelet(weight()))
        .iterations(choices.iterations > 0 ? choices.iterations : iterations)
        .onIteration(state -> span.reach((double) state.iteration() / state.iterations()));
  }

  Device device() {
    return choices.device != null ? choices.device : Device.getDefault();
  }

  private double weight() {
    return choices.weight != null ? choices.weight : WEIGHT;
  }

  String describeSolver(int iterations) {
    return "SENSE with "
        + (choices.prior != null ? "the given prior" : "l1-wavelet " + weight())
        + ", "
        + (choices.iterations > 0 ? choices.iterations : iterations)
        + " iterations";
  }

  /** One coil keeps its phase; several give the root of their sum of squares. */
  static ComplexArray combineCoils(ComplexArray coilImages) {
    return coilImages.size(Axis.COIL) == 1
        ? coilImages.share()
        : ArrayMath.rss(coilImages, Axis.COIL);
  }

  String describeCombination() {
    return plan.coils() == 1 ? "" : ", root sum of squares";
  }
}
