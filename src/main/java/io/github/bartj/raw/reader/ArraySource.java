package io.github.bartj.raw.reader;

import io.github.bartj.array.ArrayMath;
import io.github.bartj.array.Axis;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Device;
import io.github.bartj.array.Shape;
import io.github.bartj.internal.memory.Ledger;
import io.github.bartj.internal.memory.View;
import io.github.bartj.raw.source.Encoding;
import io.github.bartj.raw.source.Part;
import io.github.bartj.raw.source.Region;
import io.github.bartj.raw.source.Source;
import java.util.Arrays;

/** K-space that is an array already, in memory or mapped. */
public record ArraySource(ComplexArray kspace) implements Source {
  private static final int MOST_COILS = 128;
  private static final int SURVEYED = 16;
  private static final int SURVEYED_READOUTS = 64;

  @Override
  public Encoding encoding() {
    return Encoding.plain(shape());
  }

  @Override
  public Shape shape() {
    return kspace.shape();
  }

  @Override
  public ComplexArray read(Part part, Region region) {
    try (ComplexArray box = region.of(kspace).copy()) {
      return box.to(Device.cpu());
    }
  }

  @Override
  public boolean isHollow() {
    return Ledger.isHollow(View.of(kspace).address());
  }

  /** Samples along axis 0 and readouts along axis 1 move on by one axis, as BART has them. */
  @Override
  public Source asReadouts() {
    boolean moves = kspace.size(Axis.READ) > 1 && kspace.size(Axis.PHASE2) == 1;
    return moves
        ? new ArraySource(
            kspace.transpose(Axis.PHASE1, Axis.PHASE2).transpose(Axis.READ, Axis.PHASE1))
        : this;
  }

  /** Moves an axis to {@link Axis#COIL}; the others keep their order. */
  public ArraySource withCoilsFrom(Axis axis) {
    if (kspace.size(Axis.COIL) == 1 || axis.index() > Axis.COIL.index()) {
      return new ArraySource(kspace.transpose(axis, Axis.COIL));
    }
    ComplexArray moved = kspace;
    for (int at = axis.index(); at < Axis.COIL.index(); at++) {
      moved = moved.transpose(Axis.of(at), Axis.of(at + 1));
    }
    return new ArraySource(moved);
  }

  /**
   * NumPy users put coils first and MATLAB users last. Energy peaks in the middle of a frequency
   * axis, so the one short axis where it does not holds the coils.
   */
  public Axis likelyCoilAxis() {
    Shape shape = shape();
    Axis[] axes = shape.axes();
    boolean inPlace = shape.size(Axis.COIL) > 1 && shape.size(Axis.COIL) <= shape.size(Axis.READ);
    if (axes.length < 3 || axes.length != shape.rank() || axes.length > 4 || inPlace) {
      return Axis.COIL;
    }
    Axis shortest = axes[0];
    for (Axis axis : axes) {
      shortest = shape.size(axis) < shape.size(shortest) ? axis : shortest;
    }
    if (shape.size(shortest) > MOST_COILS || peaksInMiddle(shortest)) {
      return Axis.COIL;
    }
    Axis coils = shortest;
    return Arrays.stream(axes).allMatch(axis -> axis == coils || peaksInMiddle(axis))
        ? coils
        : Axis.COIL;
  }

  /** Whether energy varies along the readouts but hardly between them, unlike Cartesian lines. */
  public boolean looksNonCartesian() {
    Axis[] axes = shape().only(Axis.spatial()).axes();
    if (axes.length != 2 || shape().size(axes[1]) < SURVEYED || isHollow()) {
      return false;
    }
    Shape box =
        shape()
            .only(axes[0], Axis.COIL)
            .with(axes[1], Math.min(shape().size(axes[1]), SURVEYED_READOUTS));
    float[] along = profile(box, axes[0]);
    float[] between = profile(box, axes[1]);
    Arrays.sort(along);
    Arrays.sort(between);
    return along[along.length - 1] > 10 * along[along.length / 2]
        && between[between.length - 1] < 2 * between[0];
  }

  private boolean peaksInMiddle(Axis axis) {
    long[] sizes = shape().sizes();
    Arrays.setAll(sizes, i -> i == axis.index() ? sizes[i] : Math.min(sizes[i], SURVEYED));
    float[] norms = profile(Shape.of(sizes), axis);
    int peak = 0;
    for (int i = 1; i < norms.length; i++) {
      peak = norms[i] > norms[peak] ? i : peak;
    }
    return Math.abs(peak - norms.length / 2) <= norms.length / 8
        && Math.max(norms[0], norms.length > 2 ? norms[norms.length - 1] : 0) < norms[peak] / 2;
  }

  /** The norm at each position along one axis of a central box. */
  private float[] profile(Shape box, Axis axis) {
    try (ComplexArray middle = kspace.centre(box).copy();
        ComplexArray norms = ArrayMath.rss(middle, box.without(axis).axes())) {
      return norms.magnitudes();
    }
  }
}
