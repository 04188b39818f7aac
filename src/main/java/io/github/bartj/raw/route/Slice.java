package io.github.bartj.raw.route;

import io.github.bartj.array.ArrayMath;
import io.github.bartj.array.Axis;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Device;
import io.github.bartj.array.Shape;
import io.github.bartj.internal.memory.Fit;
import io.github.bartj.internal.memory.View;
import io.github.bartj.internal.memory.Workspace;
import io.github.bartj.mri.CoilCompression;
import io.github.bartj.raw.source.Reading;
import io.github.bartj.raw.source.Region;
import java.util.Locale;
import java.util.Optional;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;

/**
 * One slice or slab. Its frames and echoes share one coil compression and one calibration, so that
 * their phases can be compared.
 */
final class Slice implements AutoCloseable {
  /** The lines about the centre of k-space that are kept for calibration. */
  static final int CENTRE = 24;

  private static final int FEW_COILS = 12;
  private static final double KEPT_ENERGY = 0.999;

  final Plan plan;
  final Choices choices;
  final Journal journal;
  final Region region;

  /** What lives as long as the slice does. */
  final Workspace owned = new Workspace();

  private boolean compressionChosen;
  private @Nullable CoilCompression compression;

  Slice(Plan plan, Region region) {
    this.plan = plan;
    this.choices = plan.choices();
    this.journal = plan.journal();
    this.region = region;
  }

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

  /** The frame with this number in the order of {@link #frames}. */
  Region frame(long number) {
    Shape counts = region.size().only(Plan.frameAxes(region.size()));
    long[] indices = counts.indices(number);
    Region frame = region;
    for (Axis axis : counts.axes()) {
      frame = frame.range(axis, indices[axis.index()], indices[axis.index()] + 1);
    }
    return frame;
  }

  /** Whether {@link #chooseCompression} would look at its samples. */
  boolean awaitsCompression() {
    return !compressionChosen
        && choices.wants(Stage.COMPRESS)
        && (choices.virtualCoils > 0 || plan.coils() > FEW_COILS);
  }

  /** The first call settles the compression of all frames. */
  void chooseCompression(ComplexArray samples) {
    if (!awaitsCompression()) {
      return;
    }
    compressionChosen = true;
    CoilCompression all = CoilCompression.of(samples);
    int kept =
        choices.virtualCoils > 0
            ? choices.virtualCoils
            : Math.max(FEW_COILS, all.keepEnergy(KEPT_ENERGY).coils());
    if (kept < plan.coils()) {
      compression = all.keep(kept);
      journal.note(
          Stage.COMPRESS,
          String.format(
              Locale.ROOT,
              "%d to %d coils, with %.2f %% of the energy",
              plan.coils(),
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

  /** Whether the maps must come from the samples. */
  boolean calibrates() {
    return choices.maps == null && plan.coils() > 1;
  }

  /** The user's maps for this slice, with the coils mixed as k-space's are. */
  Optional<ComplexArray> givenMaps() {
    ComplexArray given = choices.maps;
    if (given == null) {
      return Optional.empty();
    }
    Shape expected = plan.solved().with(Axis.COIL, plan.coils());
    Shape found = given.shape().without(Plan.sliceAxes()).without(Axis.MAPS);
    found.require(expected, "the array of maps");
    Shape slices = plan.source().shape().only(Plan.sliceAxes());
    given.shape().only(Plan.sliceAxes()).requireBroadcastsTo(slices, "the maps", "k-space");
    journal.note(Stage.CALIBRATE, "the given maps");
    Region box = region.in(given.shape().without(Axis.MAPS), plan.source().shape());
    Shape allSets = box.size().with(Axis.MAPS, given.size(Axis.MAPS));
    try (ComplexArray own = new Region(box.start(), allSets).of(given).to(Device.cpu())) {
      return Optional.of(owned.own(Lines.replace(plan.lines().whiten(own), this::compress)));
    }
  }

  /**
   * Runs a frame's job so many of its parts at a time as fit the memory limit, or refuses it. The
   * job is rehearsed first, so it must not keep any array that it makes.
   */
  <T> T fitted(Region frame, long parts, LongFunction<Reading<T>> job) {
    long elements = Math.max(frame.size().elements(), plan.grid().elements() * plan.coils());
    return Fit.run(
        "the reconstruction", elements * View.ELEMENT, parts, size -> job.apply(size).unchecked());
  }

  Device device() {
    return choices.device != null ? choices.device : Device.getDefault();
  }

  /** One coil keeps its phase; several give the root of their sum of squares. */
  static ComplexArray combineCoils(ComplexArray coilImages) {
    return coilImages.size(Axis.COIL) == 1
        ? coilImages.share()
        : ArrayMath.rss(coilImages, Axis.COIL);
  }

  String describeCombination() {
    return compressedCoils() == 1 ? "" : ", root sum of squares";
  }
}
