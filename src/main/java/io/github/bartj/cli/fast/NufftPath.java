package io.github.bartj.cli.fast;

import io.github.bartj.array.ArrayMath;
import io.github.bartj.array.Axis;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Shape;
import io.github.bartj.fft.NufftPolicy;
import io.github.bartj.linop.Nufft;
import io.github.bartj.linop.Trajectory;
import java.io.IOException;
import java.util.List;

/** {@code nufft}, forward and adjoint, in the Java engine. */
final class NufftPath implements FastPath {
  @Override
  public void run(List<String> arguments, Operands operands) throws NotCovered, IOException {
    BartOptions options =
        BartOptions.parse(
            arguments,
            "a",
            "x|d|D=",
            "P",
            "t",
            "r",
            "g",
            "lowmem",
            "no-precomp",
            "oversampling|o=",
            "width|w=",
            "nufft-conf=");
    operands.allowDevice(options.has("g"));
    NufftPolicy policy = NufftOptions.policy(options);
    List<String> names = options.operands(3, 3);
    operands.requireWritable(names.subList(2, names.size()));
    ComplexArray in = operands.input(names.get(1));
    try (Trajectory trajectory = trajectory(operands.input(names.get(0)))) {
      boolean adjoint = options.has("a");
      Shape further = in.shape().without(Axis.spatial());
      Shape image = adjoint ? matrix(options, trajectory).broadcast(further) : in.shape();
      requireInside(trajectory, image);
      if (!trajectory
          .samples()
          .only(further.axes())
          .equals(trajectory.samples().without(Axis.spatial()))) {
        throw new NotCovered("the trajectory has an axis that the input lacks");
      }
      ArrayMath.requireFinite(in, adjoint ? "a sample of k-space" : "a voxel");
      try (Nufft nufft = Nufft.of(trajectory, image, policy)) {
        operands.output(names.get(2), adjoint ? nufft.applyAdjoint(in) : nufft.apply(in));
      }
    }
  }

  static Trajectory trajectory(ComplexArray coordinates) throws NotCovered {
    if (coordinates.size(Axis.READ) != 3
        || coordinates.size(Axis.COIL) * coordinates.size(Axis.MAPS) > 1) {
      throw new NotCovered(
          "the Java engine does not take a trajectory of shape " + coordinates.shape());
    }
    return Trajectory.of(coordinates, Trajectory.Unit.CYCLES_PER_FIELD_OF_VIEW);
  }

  /** BART drops the samples beyond the matrix, and scripts use that to get a small image. */
  static void requireInside(Trajectory trajectory, Shape image) throws NotCovered {
    if (!trajectory.fits(image)) {
      throw new NotCovered("the trajectory does not fit the matrix " + image.only(Axis.spatial()));
    }
  }

  static Shape matrix(BartOptions options, Trajectory trajectory) throws NotCovered {
    return options.has("x") ? options.sizes("x", 1) : trajectory.matrix();
  }
}
