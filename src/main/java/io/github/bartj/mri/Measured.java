package io.github.bartj.mri;

import io.github.bartj.array.ArrayMath;
import io.github.bartj.array.Axis;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Shape;
import io.github.bartj.fft.NufftPolicy;
import io.github.bartj.internal.memory.Workspace;
import io.github.bartj.linop.Trajectory;
import io.github.bartj.mri.sampling.Sampling;
import io.github.bartj.newton.Acquisition;
import io.github.bartj.newton.GridSamples;
import io.github.bartj.newton.PathSamples;
import io.github.bartj.newton.Smoothness;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * A caller's k-space and its description, where the Gauss-Newton engine is to work on them.
 *
 * @param cycles of the trajectory, on the host, if there is one
 */
record Measured(
    ComplexArray kspace,
    @Nullable ComplexArray cycles,
    Shape matrix,
    @Nullable ComplexArray basis,
    NufftPolicy policy) {
  /** Places the arrays; the workspace owns what that takes. */
  static Measured of(
      ComplexArray kspace,
      @Nullable Trajectory trajectory,
      Shape matrix,
      @Nullable ComplexArray basis,
      NufftPolicy policy,
      Workspace owner) {
    Placement placement = new Placement(kspace, Placement.deviceFor(kspace), owner);
    return new Measured(
        placement.of(kspace),
        trajectory == null ? null : owner.own(trajectory.cycles(matrix)),
        matrix,
        basis == null ? null : placement.of(basis),
        policy);
  }

  static int requireSteps(int count) {
    if (count < 0) {
      throw new IllegalArgumentException(
          "the number of iterations must not be negative, but is " + count);
    }
    return count;
  }

  static void requireUsable(ComplexArray kspace, @Nullable Trajectory trajectory, Shape matrix) {
    kspace.shape().require(kspace.shape().without(Axis.MAPS), "k-space");
    if (matrix.elements() == 1) {
      throw new IllegalArgumentException(
          "an image of one voxel has no smooth maps; k-space has shape " + kspace.shape());
    }
    if (trajectory != null) {
      Sampling.requireAlong(trajectory, kspace);
    }
    Sampling.requireSignal(kspace);
  }

  static void requireBasis(ComplexArray basis, ComplexArray kspace) {
    basis
        .shape()
        .require(
            kspace.shape().only(Axis.ECHO).with(Axis.COEFFICIENT, basis.size(Axis.COEFFICIENT)),
            "the basis");
    kspace
        .shape()
        .require(
            kspace.shape().without(Axis.COEFFICIENT, Axis.COEFFICIENT2), "k-space with a basis");
    ArrayMath.requireFinite(basis, "an element of the basis");
  }

  /** Returns what takes one problem out of an array for all of them. */
  static UnaryOperator<ComplexArray> partAt(Shape problems, long index) {
    long[] at = problems.indices(index);
    return array -> {
      ComplexArray part = array;
      for (Axis axis : array.shape().only(problems.axes()).axes()) {
        part = part.slice(axis, at[axis.index()]);
      }
      return part;
    };
  }

  /** Returns the same view of k-space and of its trajectory. */
  Measured part(UnaryOperator<ComplexArray> view) {
    return new Measured(
        view.apply(kspace), cycles == null ? null : view.apply(cycles), matrix, basis, policy);
  }

  Measured withoutBasis() {
    return new Measured(kspace, cycles, matrix, null, policy);
  }

  Acquisition acquisition(Workspace owner) {
    ComplexArray pattern = owner.own(Sampling.pattern(kspace));
    if (cycles == null) {
      return new GridSamples(kspace, pattern, basis, false);
    }
    ComplexArray onGrid = owner.own(ArrayMath.scale(cycles, 2));
    return new PathSamples(kspace, onGrid, pattern, basis, PathSamples.gridFor(matrix), policy);
  }

  /** NLINV's coils, which on a trajectory need not repeat with the field of view. */
  Smoothness smoothness() {
    Shape period = cycles == null ? matrix : PathSamples.gridFor(matrix);
    return Smoothness.of(Smoothness.USUAL_A, Smoothness.USUAL_B, period).limitedTo(matrix);
  }
}
