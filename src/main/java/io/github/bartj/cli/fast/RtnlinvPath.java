package io.github.bartj.cli.fast;

import static io.github.bartj.cli.fast.InversionOptions.count;
import static io.github.bartj.cli.fast.InversionOptions.require;

import io.github.bartj.array.Axis;
import io.github.bartj.array.Shape;
import io.github.bartj.linop.Trajectory;
import io.github.bartj.newton.Acquisition;
import io.github.bartj.newton.GridSamples;
import io.github.bartj.newton.Inversion;
import io.github.bartj.newton.PlainImages;
import io.github.bartj.newton.Scaling;
import java.io.IOException;
import java.util.List;
import java.util.Optional;

/** {@code rtnlinv} in the Java engine. */
final class RtnlinvPath implements FastPath {
  private static final String[] OPTIONS =
      "i= reduction-factor|R= M= d= c N m= U f= p= t= g S a= b= T= w= x=".split(" ", -1);

  @Override
  public void run(List<String> arguments, Operands operands) throws NotCovered, IOException {
    BartOptions options = BartOptions.parse(arguments, OPTIONS);
    List<String> names = options.operands(2, 3);
    List<String> outputs = names.subList(1, names.size());
    operands.requireWritable(outputs);
    require(options.has("t") != options.has("p"), "both or neither of -t and -p");
    try (CommandSamples samples =
        new CommandSamples(options, operands, names.get(0), Optional.empty())) {
      long frames = samples.kspace.size(Axis.TIME);
      require(samples.kspace.shape().without(Axis.TIME).rank() <= Axis.MAPS.index(), "these axes");
      Acquisition acquisition;
      Shape grid = samples.space();
      if (samples.hasTrajectory()) {
        try (Trajectory path = samples.trajectory(1)) {
          require(path.samples().size(Axis.TIME) == frames, "a trajectory with fewer frames");
        }
        grid = options.has("x") ? options.sizes("x", 1) : gridFor(samples);
        acquisition = samples.on(grid, 2, samples.pattern, false);
      } else {
        require(samples.pattern.shape().without(Axis.TIME).equals(grid), "this pattern's shape");
        acquisition = new GridSamples(samples.kspace, samples.pattern, null, true);
      }
      int steps = count(options, "i", 8, 0);
      Scaling usual = new Scaling(Scaling.Rule.GRID_NORM, Scaling.USUAL_NORM);
      Inversion inversion =
          new Inversion(
                  acquisition,
                  InversionOptions.support(options, grid, 0.5f),
                  InversionOptions.smoothness(options, grid))
              .images(PlainImages.on(grid, 1, options.has("c")))
              .sets(count(options, "m", 1, 1))
              .inner(InversionOptions.conjugateGradients(options, true)::plan)
              .scaling(InversionOptions.scaling(options, usual))
              .steps(steps, InversionOptions.schedule(options, 0))
              .movie(InversionOptions.notNegative(options, "T", Inversion.USUAL_DAMPING))
              .onStep(InversionOptions.reporter(operands, frames, steps));
      try (NlinvOutputs results =
          new NlinvOutputs(options, outputs, InversionOptions.halved(grid), grid, frames)) {
        inversion.run(results::take);
        results.write(operands, GridPhase::apply);
      }
    }
  }

  /**
   * The same size along each sampled axis: twice the reach, raised to a product of 2, 3, 5 and 7.
   */
  private static Shape gridFor(CommandSamples samples) throws NotCovered {
    Shape matrix = samples.matrix(2);
    float[] reach = samples.reach(2);
    long size = Math.max(1, (long) (2 * Math.max(reach[0], Math.max(reach[1], reach[2]))));
    while (!hasSmallFactors(size)) {
      size++;
    }
    Shape grid = matrix;
    for (Axis axis : matrix.axes()) {
      grid = grid.with(axis, size);
    }
    return grid;
  }

  private static boolean hasSmallFactors(long size) {
    long rest = size;
    for (int factor : new int[] {2, 3, 5, 7}) {
      while (rest % factor == 0) {
        rest /= factor;
      }
    }
    return rest == 1;
  }
}
