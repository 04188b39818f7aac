package io.github.bartj.cli.fast;

import static io.github.bartj.cli.fast.InversionOptions.require;

import io.github.bartj.array.ArrayMath;
import io.github.bartj.array.Axis;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Shape;
import io.github.bartj.fft.NufftPolicy;
import io.github.bartj.internal.memory.Workspace;
import io.github.bartj.linop.Trajectory;
import io.github.bartj.mri.sampling.Sampling;
import io.github.bartj.newton.PathSamples;
import java.io.IOException;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The k-space of a command of the Gauss-Newton engine, with the files that describe it. */
final class CommandSamples implements AutoCloseable {
  /** So many positions of a trajectory are on the heap at a time. */
  private static final int PIECE = 1 << 14;

  final ComplexArray kspace;

  /** From {@code -p}, or else 1 where there is a sample. */
  final ComplexArray pattern;

  final @Nullable ComplexArray basis;

  private final BartOptions options;
  private final @Nullable ComplexArray coordinates;
  private final Workspace workspace;

  /** Reads k-space, and what {@code -t} and {@code -p} name. */
  CommandSamples(BartOptions options, Operands operands, String name, Optional<String> basisName)
      throws NotCovered, IOException {
    this.options = options;
    operands.log().follow(options);
    operands.allowDevice(options.has("g"));
    kspace = operands.input(name);
    require(kspace.size(Axis.MAPS) * kspace.size(Axis.SLICE) == 1, "simultaneous slices or sets");
    require(space().elements() > 1, "k-space of one sample");
    coordinates = input(operands, options.value("t"));
    basis = input(operands, basisName);
    ComplexArray given = input(operands, options.value("p"));
    if (coordinates != null) {
      require(
          coordinates.shape().without(Axis.READ).only(Axis.spatial()).equals(space())
              && fitsFrames(coordinates.shape().without(Axis.READ)),
          "a trajectory of shape " + coordinates.shape());
    }
    if (given != null) {
      require(given.size(Axis.COIL) == 1 && fitsFrames(given.shape()), "this pattern's shape");
      ArrayMath.requireFinite(given, "an element of the pattern");
    }
    if (basis != null) {
      require(
          coordinates != null
              && basis.shape().without(Axis.COEFFICIENT).equals(kspace.shape().only(Axis.ECHO))
              && kspace.size(Axis.COEFFICIENT) * kspace.size(Axis.COEFFICIENT2) == 1,
          "this basis");
      ArrayMath.requireFinite(basis, "an element of the basis");
    }
    Sampling.requireSignal(kspace);
    workspace = new Workspace();
    pattern = given != null ? given : workspace.own(Sampling.pattern(kspace));
  }

  /** The sizes of k-space along the first three axes. */
  Shape space() {
    return kspace.shape().only(Axis.spatial());
  }

  boolean hasTrajectory() {
    return coordinates != null;
  }

  /** Whether the trajectory or the pattern has fewer frames than k-space, and more than one. */
  boolean repeats() {
    return Stream.of(coordinates, pattern)
        .filter(Objects::nonNull)
        .anyMatch(
            part -> part.size(Axis.TIME) > 1 && part.size(Axis.TIME) != kspace.size(Axis.TIME));
  }

  /** Returns the trajectory, with its coordinates multiplied by a factor. */
  Trajectory trajectory(float factor) throws NotCovered {
    try (ComplexArray scaled = ArrayMath.scale(Objects.requireNonNull(coordinates), factor)) {
      return NufftPath.trajectory(scaled);
    }
  }

  /** Returns the largest magnitude of each of that trajectory's coordinates. */
  float[] reach(float factor) throws NotCovered {
    require(Objects.requireNonNull(coordinates).size(Axis.READ) == 3, "this trajectory");
    float[] reach = new float[3];
    // An estimate knows the input's own values, but not those of a scaled copy.
    long count = coordinates.shape().elements() / 3;
    ComplexArray list = coordinates.reshape(Shape.of(3, count));
    for (long from = 0; from < count; from += PIECE) {
      float[] parts = list.range(Axis.PHASE1, from, Math.min(count, from + PIECE)).toFloatArray();
      for (int i = 0; i < parts.length; i += 2) {
        reach[i / 2 % 3] = Math.max(reach[i / 2 % 3], Math.abs(parts[i] * factor));
      }
    }
    require(reach[0] + reach[1] + reach[2] < 1 << 16, "this trajectory");
    return reach;
  }

  /** Returns the matrix that BART estimates for it. */
  Shape matrix(float factor) throws NotCovered {
    float[] reach = reach(factor);
    return Shape.of(
        IntStream.range(0, 3)
            .mapToLong(axis -> Math.max(1, 2 * (long) Math.ceil(reach[axis])))
            .toArray());
  }

  /**
   * Returns the samples as BART's transform sees them on a grid, without those beyond it.
   *
   * @param factor makes the coordinates cycles per field of view of the grid
   * @param toeplitz whether those still count in AᴴA, wrapped around, as in its Toeplitz product
   */
  PathSamples on(Shape grid, float factor, ComplexArray weights, boolean toeplitz)
      throws NotCovered {
    return on(grid, factor, weights, toeplitz, NufftPolicy.forCalibration());
  }

  /** The same, for a command that usually has another policy. */
  PathSamples on(
      Shape grid, float factor, ComplexArray weights, boolean toeplitz, NufftPolicy usual)
      throws NotCovered {
    require(grid.elements() > 1, "an image of one voxel");
    NufftPolicy policy = NufftOptions.policy(options, usual);
    Shape half = InversionOptions.halved(grid);
    MatrixSamples samples;
    try (Trajectory path = trajectory(factor);
        Trajectory forImage = trajectory(factor / 2)) {
      require(forImage.fits(half) || forImage.leaves(half), "a trajectory this small");
      samples = own(new MatrixSamples(path, grid, false));
    }
    require(
        !(samples.dropsAny() && options.has("nufft-conf")), "this trajectory with --nufft-conf");
    ComplexArray kept = samples.kept(toeplitz ? kspace : weights);
    require(!samples.dropsAny() || ArrayMath.norm(kept) != 0, "a trajectory beyond the matrix");
    return new PathSamples(
        toeplitz ? kept : kspace,
        own(samples.trajectory().cycles(grid)),
        toeplitz ? weights : kept,
        basis,
        grid,
        policy);
  }

  /** Closes a part together with these samples. */
  <T extends AutoCloseable> T own(T part) {
    return workspace.own(part);
  }

  @Override
  public void close() {
    workspace.close();
  }

  private boolean fitsFrames(Shape part) {
    return Stream.of(part.without(Axis.TIME).axes())
            .allMatch(axis -> part.size(axis) == kspace.size(axis))
        && part.size(Axis.TIME) <= kspace.size(Axis.TIME);
  }

  private static @Nullable ComplexArray input(Operands operands, Optional<String> name)
      throws NotCovered, IOException {
    return name.isEmpty() ? null : operands.input(name.get());
  }
}
