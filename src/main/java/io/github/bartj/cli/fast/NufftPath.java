package io.github.bartj.cli.fast;

import io.github.bartj.array.ArrayMath;
import io.github.bartj.array.Axis;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Shape;
import io.github.bartj.fft.NufftPolicy;
import io.github.bartj.internal.memory.Workspace;
import io.github.bartj.linop.LinearOperator;
import io.github.bartj.linop.Nufft;
import io.github.bartj.linop.Trajectory;
import io.github.bartj.prior.Priors;
import io.github.bartj.solve.Algorithm;
import io.github.bartj.solve.ConjugateGradient;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** {@code nufft}, forward, adjoint and inverse, in the Java engine. */
final class NufftPath implements FastPath {
  private static final int DEFAULT_ITERATIONS = 50;

  @Override
  public void run(List<String> arguments, Operands operands) throws NotCovered, IOException {
    BartOptions options =
        BartOptions.parse(
            arguments,
            "a",
            "i",
            "l=",
            "m=",
            "p=",
            "B=",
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
    boolean inverse = options.has("i");
    boolean toImage = inverse || options.has("a");
    int iterations = options.integer("m", DEFAULT_ITERATIONS);
    float lambda = options.real("l", 0);
    if ((inverse && options.has("a"))
        || iterations < 0
        || !(lambda >= 0 && Float.isFinite(lambda))) {
      throw new NotCovered("the Java engine does not take these values");
    }
    ComplexArray in = operands.input(names.get(1));
    ComplexArray pattern = PicsPath.optional(options, "p", operands);
    ComplexArray basis = PicsPath.optional(options, "B", operands);
    try (Trajectory given = trajectory(operands.input(names.get(0)));
        Workspace owner = new Workspace()) {
      Shape further = in.shape().without(Axis.spatial());
      Shape image = toImage ? matrix(options, given).broadcast(further) : in.shape();
      requireAxes(given, in, basis, toImage);
      MatrixSamples samples =
          owner.own(new MatrixSamples(given, image, NufftOptions.isPeriodic(options)));
      ArrayMath.requireFinite(in, toImage ? "a sample of k-space" : "a voxel");
      if (inverse && samples.dropsAny() && !isToeplitz(options)) {
        pattern =
            samples.kept(pattern == null ? owner.own(in.like(Shape.of()).fill(1, 0)) : pattern);
      }
      LinearOperator transform =
          owner.own(
              inverse || pattern != null || basis != null
                  ? CoilwiseSense.of(samples.trajectory(), image, pattern, basis, policy, inverse)
                  : Nufft.of(samples.trajectory(), image, policy));
      if (!toImage) {
        operands.output(names.get(2), samples.kept(owner.own(transform.apply(in))).share());
        return;
      }
      in.shape().require(transform.outputShape(), "k-space");
      if (!inverse) {
        operands.output(names.get(2), transform.applyAdjoint(samples.kept(in)));
        return;
      }
      SolverLog log = new SolverLog(operands, Algorithm.CONJUGATE_GRADIENT, true);
      ConjugateGradient solver =
          ConjugateGradient.of(transform, samples.kept(in)).prior(Priors.l2(lambda));
      operands.output(
          names.get(2), solver.iterations(iterations).onIteration(log).solve().estimate());
      log.finish();
    }
  }

  /** Of {@code -t} and {@code -r}, the last counts. */
  private static boolean isToeplitz(BartOptions options) {
    return options.given().stream()
        .map(BartOptions.Option::name)
        .filter(name -> name.equals("t") || name.equals("r"))
        .reduce((_, last) -> last)
        .map("t"::equals)
        .orElseGet(() -> NufftOptions.isToeplitz(options));
  }

  private static void requireAxes(
      Trajectory trajectory, ComplexArray in, @Nullable ComplexArray basis, boolean isKspace)
      throws NotCovered {
    Shape frames = in.shape().without(Axis.spatial());
    if (basis != null) {
      Axis shared = isKspace ? Axis.ECHO : Axis.COEFFICIENT;
      if (basis.shape().without(Axis.ECHO, Axis.COEFFICIENT).elements() > 1
          || !frames.only(Axis.ECHO, Axis.COEFFICIENT).equals(basis.shape().only(shared))) {
        throw new NotCovered("the basis does not fit the input");
      }
      frames = frames.without(Axis.COEFFICIENT).with(Axis.ECHO, basis.size(Axis.ECHO));
    }
    if (!trajectory
        .samples()
        .only(frames.axes())
        .equals(trajectory.samples().without(Axis.spatial()))) {
      throw new NotCovered("the trajectory has an axis that the input lacks");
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

  static Shape matrix(BartOptions options, Trajectory trajectory) throws NotCovered {
    return options.has("x") ? options.sizes("x", 1) : trajectory.matrix();
  }
}
