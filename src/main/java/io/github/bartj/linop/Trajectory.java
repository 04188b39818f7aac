package io.github.bartj.linop;

import io.github.bartj.array.ArrayMath;
import io.github.bartj.array.Axis;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Device;
import io.github.bartj.array.Shape;
import io.github.bartj.internal.memory.Ledger;
import io.github.bartj.internal.memory.Parts;
import io.github.bartj.internal.memory.Raw;
import io.github.bartj.internal.memory.View;
import io.github.bartj.internal.parallel.Pool;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Locale;
import java.util.function.LongConsumer;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The positions of non-Cartesian samples, with their unit. {@link Trajectories} makes the usual
 * ones.
 *
 * <p>As in BART, the coordinates kx, ky and kz are the real parts along axis 0 of an array that
 * otherwise has the shape of one coil's k-space: readout samples along {@link Axis#PHASE1},
 * readouts along {@link Axis#PHASE2}, and further axes for whatever the positions change with.
 * Immutable.
 */
public final class Trajectory implements AutoCloseable {
  /** What the coordinates count. */
  public enum Unit {
    /** BART's unit: k-space reaches to ± half the matrix. */
    CYCLES_PER_FIELD_OF_VIEW,
    /** k-space reaches to ±0.5. */
    CYCLES_PER_VOXEL,
    /** k-space reaches to ±π. */
    RADIANS_PER_VOXEL;

    /** The edge of k-space along an axis of this size. */
    double edge(long size) {
      return switch (this) {
        case CYCLES_PER_FIELD_OF_VIEW -> size / 2.0;
        case CYCLES_PER_VOXEL -> 0.5;
        case RADIANS_PER_VOXEL -> Math.PI;
      };
    }
  }

  private static final int COORDINATES = 3;

  /** Gradient delays and ramps carry real trajectories a little past the edge. */
  private static final double OVERSHOOT = 1.15;

  /** Rounding may carry a sample on the edge this far. */
  private static final double EDGE_ROUNDING = 1 + 1e-5;

  private final ComplexArray coordinates;
  private final Unit unit;
  private final Device device;
  private final double[] reach = new double[COORDINATES];

  /** The coordinates stay on the host, where every engine's plan is made. */
  private Trajectory(ComplexArray coordinates, Unit unit, Device device) {
    this.coordinates = coordinates;
    this.device = device;
    this.unit = unit;
    long address = View.of(coordinates).address();
    for (int axis = 0; axis < COORDINATES; axis++) {
      // Coordinates that an estimate only pretends to have fit any matrix.
      reach[axis] =
          Ledger.isHollow(address)
              ? Double.NaN
              : largest(address + (long) axis * View.ELEMENT, samples().elements());
    }
  }

  private Trajectory(Trajectory same, Device device) {
    coordinates = same.coordinates.share();
    unit = same.unit;
    this.device = device;
    System.arraycopy(same.reach, 0, reach, 0, COORDINATES);
  }

  /** Returns a copy of these coordinates, of which there are one to three along axis 0. */
  public static Trajectory of(ComplexArray coordinates, Unit unit) {
    return Ledger.onRealData(
        coordinates,
        () -> {
          try (ComplexArray onHost = coordinates.to(Device.cpu())) {
            return new Trajectory(threeCoordinates(onHost), unit, coordinates.device());
          }
        });
  }

  /** Returns coordinates in 1/m, for a field of view with one length in metres per coordinate. */
  public static Trajectory perMetre(ComplexArray coordinates, double... fieldOfView) {
    if (fieldOfView.length != coordinates.size(Axis.READ)) {
      throw new IllegalArgumentException(
          "the trajectory has "
              + coordinates.size(Axis.READ)
              + " coordinates, but the field of view "
              + fieldOfView.length
              + " lengths");
    }
    if (!Arrays.stream(fieldOfView).allMatch(length -> length > 0 && Double.isFinite(length))) {
      throw new IllegalArgumentException(
          "the field of view must be finite and above 0, but is " + Arrays.toString(fieldOfView));
    }
    try (ComplexArray lengths = ComplexArray.ofReal(Shape.of(fieldOfView.length), fieldOfView);
        ComplexArray factors = lengths.to(coordinates.device());
        ComplexArray cycles = ArrayMath.multiply(coordinates, factors)) {
      return of(cycles, Unit.CYCLES_PER_FIELD_OF_VIEW);
    }
  }

  /**
   * Returns the positions of a Pulseq sequence's samples along x, y and z, in cycles per field of
   * view. Each ADC event but those of noise is a readout; if their lengths differ, all form one.
   */
  public static Trajectory ofPulseq(Path sequence) throws IOException {
    return new Trajectory(
        PulseqTrajectory.read(sequence), Unit.CYCLES_PER_FIELD_OF_VIEW, Device.cpu());
  }

  /**
   * Returns these positions for work on a device, for the caller to close. Transforms along them
   * are planned there, and their density weights lie there.
   */
  public Trajectory to(Device target) {
    return new Trajectory(this, target);
  }

  /** Returns the device of the coordinates that were given, or the one of {@link #to}. */
  public Device device() {
    return device;
  }

  /** Returns the unit. */
  public Unit unit() {
    return unit;
  }

  /** Returns the shape of one coil's k-space. */
  public Shape samples() {
    return coordinates.shape().without(Axis.READ);
  }

  /**
   * Returns the smallest matrix of even sizes that holds a trajectory in cycles per field of view.
   */
  public Shape matrix() {
    if (unit != Unit.CYCLES_PER_FIELD_OF_VIEW) {
      throw new IllegalStateException("a trajectory in " + unit + " fits any matrix; name one");
    }
    long[] sizes = new long[COORDINATES];
    for (int axis = 0; axis < COORDINATES; axis++) {
      sizes[axis] = reach[axis] == 0 ? 1 : 2 * (long) Math.ceil(reach[axis]);
    }
    return Shape.of(sizes);
  }

  /** Returns whether the range of the coordinates agrees with the unit and this matrix. */
  public boolean fits(Shape image) {
    return misfitAxis(image) < 0;
  }

  /** Returns whether any sample lies beyond the edge of k-space, for images of this shape. */
  public boolean leaves(Shape image) {
    return IntStream.range(0, COORDINATES).anyMatch(axis -> isBeyond(reach[axis], image, axis));
  }

  /** Returns 1 for each sample that lies within the edges of k-space, and 0 for the others. */
  public ComplexArray inside(Shape image) {
    try (ComplexArray marks = ComplexArray.ones(samples())) {
      long first = View.of(marks).address();
      Pool.alone(
          () -> visitBeyond(image, i -> Raw.setFloat(first + i / COORDINATES * View.ELEMENT, 0)));
      return marks.to(device);
    }
  }

  /**
   * Returns these positions with those beyond an edge moved in by whole periods of k-space, which
   * changes no transform.
   */
  public Trajectory wrapped(Shape image) {
    if (!leaves(image)) {
      return share();
    }
    return derive(
        () -> {
          ComplexArray moved = coordinates.copy();
          visitBeyond(
              image,
              i -> {
                long at = View.of(moved).address() + i * View.ELEMENT;
                double period = 2 * unit.edge(image.size((int) (i % COORDINATES)));
                Raw.setFloat(at, (float) Math.IEEEremainder(Raw.getFloat(at), period));
              });
          return new Trajectory(moved, unit, device);
        });
  }

  /**
   * Returns the coordinates in cycles per field of view, on the host, for images of this shape.
   *
   * @throws IllegalArgumentException if their range belies the unit
   */
  public ComplexArray cycles(Shape image) {
    if (!fits(image)) {
      throw misfit(image, misfitAxis(image));
    }
    ComplexArray cycles = Ledger.onRealData(coordinates, coordinates::copy);
    long address = View.of(cycles).address();
    boolean asIs = unit == Unit.CYCLES_PER_FIELD_OF_VIEW || Ledger.isHollow(address);
    for (int axis = 0; axis < COORDINATES && !asIs; axis++) {
      double factor = image.size(axis) / 2.0 / unit.edge(image.size(axis));
      for (long i = axis; i < cycles.shape().elements(); i += COORDINATES) {
        float k = (float) (factor * Raw.getFloat(address + i * View.ELEMENT));
        // A Cartesian coordinate stays one despite the rounding of the other unit.
        float whole = (float) Math.rint(k);
        Raw.setFloat(
            address + i * View.ELEMENT, Math.abs(k - whole) <= 2 * Math.ulp(k) ? whole : k);
      }
    }
    return cycles;
  }

  /**
   * Returns the density compensation w, not its root, by the iteration of Pipe and Menon. It is
   * real and has the shape of {@link #samples}; the adjoint {@link Nufft} of w times the samples is
   * about the image.
   */
  public ComplexArray densityWeights(Shape image) {
    return DensityWeights.estimate(this, image);
  }

  /** Returns the plain sum of the bytes in its parts, of which some are made on first use. */
  public long nbytes() {
    return new Parts(this).bytes();
  }

  @Override
  public void close() {
    coordinates.close();
  }

  @Override
  public String toString() {
    return "Trajectory[" + samples() + " in " + unit + "]";
  }

  /** A second owner of the coordinates. */
  Trajectory share() {
    return to(device);
  }

  /** Makes other positions from these. Plans rest on them, so an estimate computes them too. */
  Trajectory derive(Supplier<Trajectory> maker) {
    return Ledger.onRealData(coordinates, maker);
  }

  ComplexArray coordinates() {
    return coordinates;
  }

  private boolean isBeyond(double k, Shape image, int axis) {
    return image.size(axis) > 1 && Math.abs(k) > EDGE_ROUNDING * unit.edge(image.size(axis));
  }

  /** Gives the index of each coordinate that lies beyond an edge. */
  private void visitBeyond(Shape image, LongConsumer visitor) {
    long address = View.of(coordinates).address();
    for (long i = 0, count = coordinates.shape().elements(); i < count; i++) {
      if (isBeyond(Raw.getFloat(address + i * View.ELEMENT), image, (int) (i % COORDINATES))) {
        visitor.accept(i);
      }
    }
  }

  /** Floats without a sign sort as their bits do, which is the quicker comparison. */
  private static float largest(long first, long count) {
    int most = 0;
    for (long i = 0; i < count; i++) {
      most = Math.max(most, Raw.getInt(first + i * COORDINATES * View.ELEMENT) & Integer.MAX_VALUE);
    }
    return Float.intBitsToFloat(most);
  }

  /** Returns the axis along which the range belies the unit, or -1. */
  private int misfitAxis(Shape image) {
    int widest = 0;
    for (int axis = 0; axis < COORDINATES; axis++) {
      long size = image.size(axis);
      // One cycle of slack lets small matrices hold a sample on their edge.
      if (reach[axis] > unit.edge(size) * (OVERSHOOT + (size > 1 ? 2.0 / size : 0))) {
        return axis;
      }
      widest = reach[axis] > reach[widest] ? axis : widest;
    }
    long size = image.size(widest);
    return reach[widest] < unit.edge(size) / 4 && likelyUnit(widest, size) != null ? widest : -1;
  }

  private @Nullable Unit likelyUnit(int axis, long size) {
    for (Unit other : Unit.values()) {
      if (other != unit && size > 1 && Math.abs(reach[axis] / other.edge(size) - 1) < 0.07) {
        return other;
      }
    }
    return null;
  }

  private IllegalArgumentException misfit(Shape image, int axis) {
    long size = image.size(axis);
    Unit likely = likelyUnit(axis, size);
    return new IllegalArgumentException(
        String.format(
            Locale.ROOT,
            "the trajectory reaches ±%.4g along %s, but in %s a matrix of %d ends at ±%.4g; %s",
            reach[axis],
            Axis.of(axis).describe(),
            unit,
            size,
            unit.edge(size),
            likely != null
                ? "its unit is likely " + likely
                : "it is likely in 1/m, or belongs to another matrix"));
  }

  private static ComplexArray threeCoordinates(ComplexArray given) {
    long count = given.size(Axis.READ);
    if (count > COORDINATES || given.size(Axis.COIL) > 1 || given.size(Axis.MAPS) > 1) {
      throw new IllegalArgumentException(
          "a trajectory has up to 3 coordinates along axis 0 and size 1 along axes 3 and 4, but this one has shape "
              + given.shape());
    }
    ArrayMath.requireFinite(given, "a coordinate of the trajectory");
    ComplexArray all = ComplexArray.zeros(given.shape().with(Axis.READ, COORDINATES));
    ArrayMath.real(all.range(Axis.READ, 0, count), given);
    return all;
  }
}
