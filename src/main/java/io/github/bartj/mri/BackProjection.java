package io.github.bartj.mri;

import io.github.bartj.array.ArrayMath;
import io.github.bartj.array.Axis;
import io.github.bartj.array.Complex;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Device;
import io.github.bartj.array.Shape;
import io.github.bartj.fft.Fft;
import io.github.bartj.internal.kernel.GridSizes;
import io.github.bartj.internal.memory.Buffer;
import io.github.bartj.internal.memory.Ledger;
import io.github.bartj.internal.memory.Raw;
import io.github.bartj.internal.memory.Rounds;
import io.github.bartj.internal.memory.View;
import io.github.bartj.internal.memory.Viewed;
import io.github.bartj.internal.memory.Workspace;
import io.github.bartj.internal.parallel.Pool;
import io.github.bartj.linop.Nufft;
import io.github.bartj.linop.Trajectory;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The plan of {@link Fbp} for one group of slices. By the slice theorem, a filtered projection's
 * spectrum is a spoke of the image's; as both are real, half of each spoke is enough.
 */
final class BackProjection {
  /** The scan and the image. Each angle has its share of the half turn. */
  record Geometry(
      long detectors,
      double centre,
      double[] angles,
      double[] shares,
      long pixels,
      boolean masked,
      Fbp.Filter filter) {}

  private final Geometry geometry;
  private final Device device;
  private final int length;
  private final int block;
  private final ComplexArray padded;
  private final ComplexArray spectra;
  private final ComplexArray response;
  private final ComplexArray shares;
  private final ComplexArray mask;
  private final ComplexArray sum;
  private final Fft transform;
  private final @Nullable Nufft allAngles;

  BackProjection(Geometry geometry, long slices, int blocks, Device device, Workspace owner) {
    this.geometry = geometry;
    this.device = device;
    double radius = (double) geometry.pixels / (geometry.masked ? 2 : Math.sqrt(2));
    double farthest = Math.max(geometry.centre, (double) geometry.detectors - 1 - geometry.centre);
    // The filter is circular, and must reach from every detector to every pixel.
    length = Math.toIntExact(2L * GridSizes.smooth((long) (radius + farthest) + 2));
    int views = geometry.angles.length;
    // Short of memory, blocks of angles are planned anew for each group of slices.
    block = Math.ceilDiv(views, blocks);
    try (var _ = Ledger.phase("planning", BackProjection.class)) {
      sum = owner.own(device.allocate(Shape.of(geometry.pixels, geometry.pixels, 1, slices)));
      allAngles = block == views ? owner.own(spokes(0)) : null;
      Shape rows = Shape.of(length, block, 1, slices);
      transform = owner.own(Fft.of(rows, Axis.READ).real());
      padded = owner.own(device.isHost() ? padding(rows) : device.allocate(rows)).fill(0, 0);
      spectra = owner.own(device.allocate(rows.with(Axis.READ, length / 2 + 1)));
      response = place(response(), owner);
      shares =
          place(
              ComplexArray.ofReal(
                  Shape.of(1, (long) block * Math.ceilDiv(views, block)),
                  Arrays.copyOf(geometry.shares, block * Math.ceilDiv(views, block))),
              owner);
      mask = place(mask(), owner);
    }
  }

  /** Returns false, and writes nothing, if a projection is not finite. */
  boolean apply(ComplexArray sinograms, ComplexArray images) {
    long slices = images.size(Axis.COIL);
    int views = geometry.angles.length;
    try (var _ = Ledger.phase("back-projection", BackProjection.class)) {
      for (long round : Rounds.of(Math.ceilDiv(views, block))) {
        int first = (int) round * block;
        ComplexArray rows = sinograms.range(Axis.PHASE1, first, Math.min(views, first + block));
        // Rows left over from an earlier round have a share of 0, or belong to a slice that is
        // dropped.
        padded
            .range(Axis.READ, 0, geometry.detectors)
            .range(Axis.PHASE1, 0, rows.size(Axis.PHASE1))
            .range(Axis.COIL, 0, slices)
            .copyFrom(rows);
        transform.execute(padded, spectra);
        ArrayMath.multiply(spectra, spectra, response);
        ArrayMath.multiply(spectra, spectra, shares.range(Axis.PHASE1, first, first + block));
        spread(first);
      }
      ArrayMath.multiply(sum, ArrayMath.real(sum, sum), mask);
      if (!Double.isFinite(ArrayMath.norm(sum))) {
        return false;
      }
      images.copyFrom(sum.range(Axis.COIL, 0, slices));
      return true;
    }
  }

  private void spread(int first) {
    if (allAngles != null) {
      allAngles.applyAdjoint(spectra.reshape(allAngles.outputShape()), sum);
      return;
    }
    try (Nufft some = spokes(first);
        ComplexArray part = some.applyAdjoint(spectra.reshape(some.outputShape()))) {
      ArrayMath.combine(sum, 1, part, first == 0 ? 0 : 1, first == 0 ? part : sum);
    }
  }

  private Nufft spokes(int first) {
    int bins = length / 2 + 1;
    Trajectory trajectory;
    try (ComplexArray coordinates = ComplexArray.allocate(Shape.of(2, bins, block))) {
      long start = View.of(coordinates).address();
      Pool.run(
          block,
          Pool.workersFor(coordinates.shape().elements()),
          (view, _) -> {
            double angle = geometry.angles[Math.min(first + view, geometry.angles.length - 1)];
            double x = Math.cos(angle) * (double) geometry.pixels / length;
            double y = Math.sin(angle) * (double) geometry.pixels / length;
            for (int bin = 0; bin < bins; bin++) {
              long at = start + 2 * ((long) view * bins + bin) * View.ELEMENT;
              Raw.setComplex(at, (float) (bin * x), 0);
              Raw.setComplex(at + View.ELEMENT, (float) (bin * y), 0);
            }
          });
      trajectory = Trajectory.of(coordinates, Trajectory.Unit.CYCLES_PER_FIELD_OF_VIEW);
    }
    try (trajectory;
        Trajectory placed = trajectory.to(device)) {
      return Nufft.of(placed, sum.shape());
    }
  }

  /**
   * The filter, the shift to the centre, the weight of a half spoke's samples, and the transforms'
   * scales.
   */
  private ComplexArray response() {
    try (ComplexArray kernel =
            ComplexArray.generate(
                Shape.of(length),
                at -> new Complex(rampKernel(Math.min(at[0], length - at[0])), 0));
        Fft toSpectrum = Fft.of(kernel.shape(), Axis.READ).real();
        ComplexArray ramp = toSpectrum.execute(kernel)) {
      return ComplexArray.generate(
          ramp.shape(),
          at -> {
            double k = (double) at[0] / length;
            double taper =
                geometry.filter == Fbp.Filter.SINC && k > 0
                    ? Math.sin(Math.PI * k) / (Math.PI * k)
                    : 1;
            double copies = at[0] == 0 || 2 * at[0] == length ? 1 : 2;
            return Complex.polar(
                ramp.get(at[0]).real() * taper * copies * (double) geometry.pixels / length,
                2 * Math.PI * k * geometry.centre);
          });
    }
  }

  /** Sampling |k| itself would lose the image's mean. */
  private static double rampKernel(long distance) {
    return distance == 0
        ? 0.25
        : (double) -(distance % 2) / Math.pow(Math.PI * (double) distance, 2);
  }

  private ComplexArray mask() {
    if (!geometry.masked) {
      return ComplexArray.ones(Shape.of());
    }
    long pixels = geometry.pixels;
    ComplexArray disc = ComplexArray.zeros(pixels, pixels);
    for (long y : Rounds.of(pixels)) {
      long reach =
          (long)
              Math.sqrt(Math.pow((double) pixels / 2, 2) - Math.pow((double) (y - pixels / 2), 2));
      disc.slice(Axis.PHASE1, y)
          .range(
              Axis.READ, Math.max(0, pixels / 2 - reach), Math.min(pixels, pixels / 2 + reach + 1))
          .fill(1, 0);
    }
    return disc;
  }

  private ComplexArray place(ComplexArray onHost, Workspace owner) {
    try (onHost) {
      return owner.own(onHost.to(device));
    }
  }

  private static ComplexArray padding(Shape shape) {
    Buffer buffer = Buffer.allocate(shape.elements() * View.ELEMENT, Ledger.Kind.PADDED_GRID);
    return Viewed.array(ComplexArray.class, View.packed(buffer, shape.sizes()), true);
  }
}
