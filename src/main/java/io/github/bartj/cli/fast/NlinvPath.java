package io.github.bartj.cli.fast;

import static io.github.bartj.cli.fast.InversionOptions.count;
import static io.github.bartj.cli.fast.InversionOptions.require;

import io.github.bartj.array.Axis;
import io.github.bartj.array.Shape;
import io.github.bartj.newton.Acquisition;
import io.github.bartj.newton.GridSamples;
import io.github.bartj.newton.Inversion;
import io.github.bartj.newton.PathSamples;
import io.github.bartj.newton.PlainImages;
import io.github.bartj.newton.Scaling;
import io.github.bartj.newton.Smoothness;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** {@code nlinv} in the Java engine. */
final class NlinvPath implements FastPath {
  private static final String[] OPTIONS =
      ("i= reduction-factor= alpha= M= d= c N m= U f= p= t= B= g S s= a= b= n psf-based w= lowmem"
              + " x|dims= ksens-dims= sens-os= ret-sens-os cgiter= cgtol= real-time fast"
              + " legacy-early-stopping nufft-conf=")
          .split(" ", -1);

  /**
   * Where things lie.
   *
   * @param grid of the unknown image, and of the maps that are written
   * @param support the part of it that the coils see
   * @param output the part of it that is written
   * @param period of the coils
   */
  private record Problem(
      Acquisition acquisition,
      Scaling.Rule norm,
      Shape grid,
      Shape support,
      Shape output,
      Shape period) {}

  @Override
  public void run(List<String> arguments, Operands operands) throws NotCovered, IOException {
    BartOptions options = BartOptions.parse(arguments, OPTIONS);
    List<String> names = options.operands(2, 3);
    List<String> outputs = names.subList(1, names.size());
    operands.requireWritable(outputs);
    try (CommandSamples samples =
        new CommandSamples(options, operands, names.get(0), options.value("B"))) {
      boolean movie = options.has("real-time");
      require(movie || !samples.repeats(), "a trajectory or pattern with fewer frames");
      Problem problem = problem(options, samples);
      long frames = movie ? samples.kspace.size(Axis.TIME) : 1;
      int steps = count(options, "i", 8, 0);
      Inversion inversion =
          inversion(options, problem)
              .steps(steps, InversionOptions.schedule(options, 0))
              .onStep(InversionOptions.reporter(operands, frames, steps));
      if (movie) {
        inversion.movie(Inversion.USUAL_DAMPING);
      }
      Shape maps = options.has("ret-sens-os") ? problem.period : problem.grid;
      try (NlinvOutputs results =
          new NlinvOutputs(options, outputs, problem.output, maps, frames)) {
        inversion.run(results::take);
        results.write(operands, UnaryOperator.identity());
      }
    }
  }

  private static Inversion inversion(BartOptions options, Problem problem) throws NotCovered {
    Shape limit = options.has("ksens-dims") ? options.sizes("ksens-dims", 1) : problem.grid;
    require(Arrays.equals(limit.axes(), problem.grid.axes()), "these --ksens-dims");
    Smoothness smoothness = InversionOptions.smoothness(options, problem.period).limitedTo(limit);
    Axis[] shared = InversionOptions.frameAxes(options, "s");
    require(!(options.has("real-time") && List.of(shared).contains(Axis.TIME)), "the axes of -s");
    boolean legacy = options.has("legacy-early-stopping");
    return new Inversion(problem.acquisition, problem.support, smoothness)
        .images(PlainImages.on(problem.grid, 1, options.has("c")))
        .sets(count(options, "m", 1, 1))
        .sharingCoils(shared)
        .inner(InversionOptions.conjugateGradients(options, legacy)::plan)
        .scaling(InversionOptions.scaling(options, new Scaling(problem.norm, Scaling.USUAL_NORM)));
  }

  private static Problem problem(BartOptions options, CommandSamples samples) throws NotCovered {
    if (!samples.hasTrajectory()) {
      requireNone(options, "x", "real-time", "fast");
      boolean gridded = options.has("n");
      Shape grid = samples.space();
      return new Problem(
          new GridSamples(samples.kspace, samples.pattern, null, gridded),
          Scaling.Rule.GRID_NORM,
          grid,
          InversionOptions.support(options, grid, gridded ? 0.5f : 1),
          gridded ? InversionOptions.halved(grid) : grid,
          InversionOptions.oversampled(grid, options.real("sens-os", 1)));
    }
    Shape matrix = options.has("x") ? options.sizes("x", 1) : samples.matrix(1);
    Shape twice = PathSamples.gridFor(matrix);
    boolean gridded = options.has("psf-based") || options.has("f");
    PathSamples spokes = samples.on(twice, 2, samples.pattern, !gridded);
    if (gridded) {
      requireNone(options, "p", "B", "real-time", "fast");
      Shape support = InversionOptions.support(options, twice, 0.5f);
      return new Problem(spokes, Scaling.Rule.GRID_NORM, twice, support, matrix, twice);
    }
    float oversampling = options.real("sens-os", 2);
    Shape period = InversionOptions.oversampled(matrix, oversampling);
    if (options.has("fast")) {
      requireNone(options, "c", "B", "m");
      require(isSameModelWhenFast(options, samples, matrix, oversampling), "this with --fast");
    }
    return new Problem(spokes, Scaling.Rule.IMAGE_NORM, matrix, matrix, matrix, period);
  }

  /** BART's tuned model is its usual one for single planes on grids whose phases cancel. */
  private static boolean isSameModelWhenFast(
      BartOptions options, CommandSamples samples, Shape matrix, float oversampling) {
    Shape frames = samples.kspace.shape().without(Axis.spatial()).without(Axis.COIL);
    return (options.has("real-time") ? frames.without(Axis.TIME) : frames).elements() == 1
        && matrix.axes().length == 2
        && Stream.of(matrix.axes())
            .allMatch(axis -> matrix.size(axis) * (2 - oversampling) % 8 == 0);
  }

  private static void requireNone(BartOptions options, String... names) throws NotCovered {
    for (String name : names) {
      require(!options.has(name), "the option " + name + " with these others");
    }
  }
}
