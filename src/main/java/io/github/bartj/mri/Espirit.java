package io.github.bartj.mri;

import io.github.bartj.array.ArrayMath;
import io.github.bartj.array.Axis;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Device;
import io.github.bartj.array.Shape;
import io.github.bartj.bart.Bart;
import io.github.bartj.internal.kernel.EigenMaps;
import io.github.bartj.internal.kernel.EigenMaps.Problem;
import io.github.bartj.internal.kernel.Squares;
import io.github.bartj.internal.memory.DataCheck;
import io.github.bartj.internal.memory.Fit;
import io.github.bartj.internal.memory.Ledger;
import io.github.bartj.internal.memory.MappedFile;
import io.github.bartj.internal.memory.Rounds;
import io.github.bartj.internal.memory.View;
import io.github.bartj.internal.memory.Workspace;
import io.github.bartj.internal.parallel.Cancellation;
import io.github.bartj.internal.provider.Kernels;
import io.github.bartj.mri.espirit.CalibrationMatrix;
import io.github.bartj.mri.espirit.CalibrationRegion;
import io.github.bartj.mri.espirit.KernelSize;
import io.github.bartj.mri.sampling.Sampling;
import java.util.Optional;
import java.util.function.DoubleConsumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Coil maps from the fully sampled centre of Cartesian k-space, by ESPIRiT (Uecker et al., 2014),
 * with the defaults, phase and cropping of BART's {@code ecalib -m1}.
 *
 * <p>Each position along {@link Axis#SLICE} and {@link Axis#BATCH} gets maps of its own; of other
 * further axes the first frame is used. Interrupting the thread cancels the run.
 */
public final class Espirit {
  /** The most elements in one kernel over all coils: 6 × 6 × 6 for 128 coils. */
  public static final int MAX_KERNEL_ELEMENTS = KernelSize.MAX_ELEMENTS;

  private static final double USUAL_CROP = 0.8;

  /**
   * The maps with their eigenvalues, which are near 1 where the maps explain the data.
   *
   * @param maps with the sets along {@link Axis#MAPS}
   * @param eigenvalues the same shape, without the coils
   */
  public record Result(ComplexArray maps, ComplexArray eigenvalues) implements AutoCloseable {
    @Override
    public void close() {
      maps.close();
      eigenvalues.close();
    }
  }

  private final ComplexArray kspace;
  private Shape region = Shape.of(24, 24, 24);
  private KernelSize kernel = KernelSize.DEFAULT;
  private int sets = 1;
  private double leastShare;
  private double threshold = 1e-3;
  private double crop = USUAL_CROP;
  private boolean soft;
  private DoubleConsumer listener = _ -> {};

  private Espirit(ComplexArray kspace) {
    this.kspace = kspace;
  }

  /** Returns one set of maps, with the default options. */
  public static ComplexArray calibrate(ComplexArray kspace) {
    return of(kspace).run();
  }

  /** Begins a calibration from k-space with zeros where it was not sampled. */
  public static Espirit of(ComplexArray kspace) {
    return new Espirit(kspace);
  }

  /** Limits the calibration region along every axis; the default is 24. */
  public Espirit region(int size) {
    return region(Shape.of(size, size, size));
  }

  /** Limits the calibration region along each of the three axes of space. */
  public Espirit region(Shape sizes) {
    region = sizes;
    return this;
  }

  /** Sets the kernel's size along every axis. The default is 6, or half of a shorter axis. */
  public Espirit kernel(int size) {
    return kernel(Shape.of(size, size, size));
  }

  /** Sets the kernel's size along each of the three axes of space. */
  public Espirit kernel(Shape sizes) {
    kernel = new KernelSize(sizes, KernelSize.Rule.EXACT);
    return this;
  }

  /** Takes a kernel of this size, or of a third of the calibration region where that is less. */
  public Espirit kernelUpTo(int size) {
    kernel = new KernelSize(Shape.of(size, size, size), KernelSize.Rule.FITS_REGION);
    return this;
  }

  /**
   * Sets the number of sets of maps; a second one models an object that folds over. The default is
   * 1.
   */
  public Espirit sets(int count) {
    if (count < 1 || count > kspace.size(Axis.COIL)) {
      throw new IllegalArgumentException(
          "cannot compute "
              + count
              + " sets of maps from k-space ("
              + kspace.shape()
              + ") whose "
              + Axis.COIL.describe()
              + " has size "
              + kspace.size(Axis.COIL));
    }
    sets = count;
    leastShare = 0;
    return this;
  }

  /**
   * Makes two sets, but spares the time for the second, which is then 0, in each slice where it
   * would explain less than this share of the calibration region's energy. It is cropped at 0.8 or
   * above.
   */
  public Espirit secondSetAbove(double share) {
    sets(2);
    leastShare = share;
    return this;
  }

  /**
   * Sets the least squared singular value that counts as signal, relative to the largest; the
   * default is 0.001.
   */
  public Espirit threshold(double fraction) {
    if (!(fraction > 0 && fraction < 1)) {
      throw new IllegalArgumentException(
          "the threshold must lie between 0 and 1, but is " + fraction);
    }
    threshold = fraction;
    return this;
  }

  /** Sets the eigenvalue below which the maps are 0; the default is 0.8. */
  public Espirit crop(double eigenvalue) {
    if (!(eigenvalue >= 0 && eigenvalue < 1)) {
      throw new IllegalArgumentException(
          "the crop value must be at least 0 and below 1, but is " + eigenvalue);
    }
    crop = eigenvalue;
    return this;
  }

  /** Lets the maps fade out about the crop value, for soft SENSE. */
  public Espirit softCrop() {
    soft = true;
    return this;
  }

  /** Tells the listener the fraction done, up to 1, on the calling thread. */
  public Espirit onProgress(DoubleConsumer newListener) {
    listener = newListener;
    return this;
  }

  /** Returns the maps. */
  public ComplexArray run() {
    return fit(
        () -> {
          try (ComplexArray maps = kspace.like(mapShape())) {
            compute(maps, null);
            return maps.share();
          }
        });
  }

  /** Returns the maps and their eigenvalues. */
  public Result runWithEigenvalues() {
    return fit(
        () -> {
          try (ComplexArray maps = kspace.like(mapShape());
              ComplexArray values = kspace.like(maps.shape().without(Axis.COIL))) {
            compute(maps, values);
            return new Result(maps.share(), values.share());
          }
        });
  }

  private <T> T fit(Supplier<T> calibration) {
    try (var _ = Ledger.phase("coil maps", Espirit.class)) {
      return Fit.whole(
          "the calibration",
          kspace.nbytes() + mapShape().elements() * View.ELEMENT,
          () -> {
            try (var _ = MappedFile.resident(kspace)) {
              return calibration.get();
            }
          });
    }
  }

  private Shape mapShape() {
    kspace.shape().require(kspace.shape().without(Axis.MAPS), "k-space");
    return kspace
        .shape()
        .only(Axis.READ, Axis.PHASE1, Axis.PHASE2, Axis.COIL, Axis.SLICE, Axis.BATCH)
        .with(Axis.MAPS, sets);
  }

  private void compute(ComplexArray maps, @Nullable ComplexArray values) {
    Sampling.requireSignal(kspace);
    long slices = kspace.size(Axis.SLICE) * kspace.size(Axis.BATCH);
    for (long slice : Rounds.of(slices)) {
      long done = slice;
      DoubleConsumer progress =
          fraction -> Cancellation.report("the calibration", listener, (done + fraction) / slices);
      computeSlice(
          part(kspace, slice),
          part(maps, slice),
          values == null ? null : part(values, slice),
          progress);
    }
    DataCheck.require(
        ArrayMath.norm(maps) > 0,
        () ->
            new IllegalArgumentException(
                "no eigenvalue reaches the crop value, so the maps of k-space ("
                    + kspace.shape()
                    + ") would be all zero; take a smaller kernel or a lower crop value"));
  }

  private static ComplexArray part(ComplexArray array, long slice) {
    long slices = array.size(Axis.SLICE);
    return array.slice(Axis.SLICE, slice % slices).slice(Axis.BATCH, slice / slices);
  }

  /** The eigendecompositions need the host's LAPACK. */
  private void computeOnHost(
      ComplexArray slice,
      ComplexArray maps,
      @Nullable ComplexArray values,
      DoubleConsumer progress) {
    try (Workspace owner = new Workspace()) {
      ComplexArray hostMaps = owner.own(ComplexArray.allocate(maps.shape()));
      ComplexArray hostValues =
          values == null ? null : owner.own(ComplexArray.allocate(values.shape()));
      computeSlice(owner.own(slice.to(Device.cpu())), hostMaps, hostValues, progress);
      maps.copyFrom(hostMaps);
      if (values != null && hostValues != null) {
        values.copyFrom(hostValues);
      }
    }
  }

  private void computeSlice(
      ComplexArray slice,
      ComplexArray maps,
      @Nullable ComplexArray values,
      DoubleConsumer progress) {
    if (!slice.device().isHost()) {
      computeOnHost(slice, maps, values, progress);
      return;
    }
    progress.accept(0);
    try (ComplexArray centre = Sampling.calibrationRegion(slice, region).copy()) {
      Shape used = kernel.in(centre.shape(), kspace.shape(), region);
      ArrayMath.scale(centre, centre, 1 / ArrayMath.norm(centre));
      Optional<EigenMaps> kernels = Kernels.vector(EigenMaps.class, View.of(maps));
      if (kernels.isEmpty()) {
        computeInBart(slice, used, maps, values);
        progress.accept(1);
        return;
      }
      try (ComplexArray series =
              new CalibrationMatrix(centre.shape(), used)
                  .series(centre, threshold, () -> progress.accept(0));
          ComplexArray reference = CalibrationRegion.principalComponent(centre)) {
        EigenMaps solver = kernels.get();
        View phase = View.of(reference);
        if (leastShare == 0 || values != null) {
          solver.compute(problem(series, phase, maps, values, leastCrop()), progress);
          return;
        }
        boolean folds =
            CalibrationRegion.secondShare(solver, centre, series, phase, (float) leastCrop())
                >= leastShare;
        if (folds) {
          solver.compute(problem(series, phase, maps, null, leastCrop()), progress);
        } else {
          maps.slice(Axis.MAPS, 1).fill(0, 0);
        }
        if (!folds || crop < leastCrop()) {
          DoubleConsumer rest = folds ? _ -> progress.accept(1) : progress;
          solver.compute(problem(series, phase, maps.slice(Axis.MAPS, 0), null, crop), rest);
        }
      }
    }
  }

  /** The crop value that every set can bear. */
  private double leastCrop() {
    return leastShare > 0 ? Math.max(crop, USUAL_CROP) : crop;
  }

  private Problem problem(
      ComplexArray series,
      View phase,
      ComplexArray maps,
      @Nullable ComplexArray values,
      double end) {
    View wanted = values == null ? null : View.of(values);
    return new Problem(View.of(series), phase, View.of(maps), wanted, (float) end, soft);
  }

  private void computeInBart(
      ComplexArray slice, Shape used, ComplexArray maps, @Nullable ComplexArray values) {
    String line =
        "ecalib -m"
            + sets
            + " -t"
            + threshold
            + " -c"
            + leastCrop()
            + (soft ? " -S" : "")
            + " -k"
            + triple(used)
            + " -r"
            + triple(region);
    double factor = Squares.rescaling(ArrayMath.norm(slice), slice.shape().elements());
    try (ComplexArray scaled = factor == 1 ? slice.share() : ArrayMath.scale(slice, factor);
        Bart.Result result = Bart.run(line + " {} {out} {out}", scaled)) {
      maps.copyFrom(result.output());
      if (values != null) {
        values.copyFrom(result.output(1));
      }
    }
  }

  private static String triple(Shape sizes) {
    return sizes.size(0) + ":" + sizes.size(1) + ":" + sizes.size(2);
  }
}
