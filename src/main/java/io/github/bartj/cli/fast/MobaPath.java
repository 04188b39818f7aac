package io.github.bartj.cli.fast;

import static io.github.bartj.cli.fast.InversionOptions.count;
import static io.github.bartj.cli.fast.InversionOptions.require;

import io.github.bartj.array.Axis;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Shape;
import io.github.bartj.internal.memory.Workspace;
import io.github.bartj.newton.ConjugateSteps;
import io.github.bartj.newton.Frames;
import io.github.bartj.newton.GridSamples;
import io.github.bartj.newton.Inversion;
import io.github.bartj.newton.ProximalSteps;
import io.github.bartj.newton.Scaling;
import io.github.bartj.newton.Schedule;
import io.github.bartj.newton.SignalImages;
import io.github.bartj.newton.Smoothness;
import io.github.bartj.newton.SplitSteps;
import io.github.bartj.prior.Priors;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** {@code moba -L}, {@code -T} and {@code -G} in the Java engine. */
final class MobaPath implements FastPath {
  private static final String[] OPTIONS =
      ("L T G r= u= m= l= i= R|reduction= j= C= s= B= b= d= f= p= g t= o= img_dims= k kfilter-1 kfilter-2"
              + " e= n l1val= temporal_damping= no_alpha_min_exp_decay sobolev_a= sobolev_b="
              + " fat_spec_0 scale_data= scale_psf= normalize_scaling other=")
          .split(" ", -1);

  private static final float COIL_A = 880;
  private static final double TOLERANCE = 0.01;
  private static final double LOOK_LOCKER_TOLERANCE = 0.001;

  @Override
  public void run(List<String> arguments, Operands operands) throws NotCovered, IOException {
    BartOptions options = BartOptions.parse(arguments, OPTIONS);
    List<String> names = options.operands(3, 4);
    operands.requireWritable(names.subList(2, names.size()));
    require(Stream.of("L", "T", "G").filter(options::has).count() <= 1, "several models");
    boolean echoes = options.has("G");
    try (CommandSamples samples =
        new CommandSamples(options, operands, names.get(0), Optional.empty())) {
      Shape all = samples.kspace.shape();
      require(
          (echoes ? all.without(Axis.TIME) : all).rank() <= Axis.COEFFICIENT.index()
              && !samples.repeats(),
          "k-space of shape " + all);
      double[] times = times(operands.input(names.get(1)), all);
      GridSamples data = MobaSamples.read(options, samples);
      Shape grid = data.kspace().shape().only(Axis.spatial());
      Shape support = InversionOptions.support(options, grid, data.gridded() ? 0.5f : 1);
      MobaModel model =
          echoes
              ? MobaModel.gradientEchoes(options, times, grid)
              : MobaModel.relaxation(options, times);
      ComplexArray start = samples.own(model.start(grid, support, data.kspace().device()));
      long frames = all.size(Axis.TIME);
      Workspace owner = samples.own(new Workspace());
      int steps = count(options, "i", 8, 0);
      Inversion inversion =
          inversion(options, data, support)
              .inner(inner(options, model, start, support, all.size(Axis.COIL), owner))
              .images(SignalImages.of(model.signal()::evaluate, model.unknowns(), start))
              .steps(steps, schedule(options))
              .onStep(InversionOptions.reporter(operands, frames, steps));

      Frames maps = new Frames(frames, owner);
      Frames coils = new Frames(frames, owner);
      inversion.run(
          estimate -> {
            maps.add(estimate.images(grid));
            if (names.size() > 3) {
              coils.add(estimate.maps(grid));
            }
          });
      operands.output(names.get(2), model.finish(maps.all()).share());
      if (names.size() > 3) {
        operands.output(names.get(3), GridPhase.apply(coils.all()).share());
      }
    }
  }

  private static Inversion inversion(BartOptions options, GridSamples data, Shape support)
      throws NotCovered {
    Shape grid = data.kspace().shape().only(Axis.spatial());
    Smoothness coils =
        Smoothness.of(
            InversionOptions.notNegative(options, "sobolev_a", COIL_A),
            InversionOptions.notNegative(options, "sobolev_b", (float) Smoothness.USUAL_B),
            grid);
    float damping = InversionOptions.notNegative(options, "temporal_damping", 0);

    Inversion inversion =
        new Inversion(data, support, coils)
            .sharingCoils(Axis.ECHO)
            .scaling(new Scaling(Scaling.Rule.FACTOR, 1))
            .anchored(damping);
    if (options.has("G")) {
      MobaSamples.scaleForEchoes(data);
      inversion.movie(damping);
    }
    return inversion;
  }

  private static Inversion.Inner inner(
      BartOptions options,
      MobaModel model,
      ComplexArray maps,
      Shape support,
      long coils,
      Workspace owner)
      throws NotCovered {
    int iterations = count(options, "C", 250, 0);
    boolean echoes = options.has("G");
    double tolerance = echoes || options.has("T") ? TOLERANCE : LOOK_LOCKER_TOLERANCE;
    Shape grid = maps.shape().only(Axis.spatial());
    if (options.has("r")) {
      require(!options.has("T"), "-r with -T");
      float divisor = InversionOptions.positive(options, "R", 2);
      return new SplitSteps.Rule(
          new MobaTerms(model.unknowns(), echoes, maps, owner).read(options.values("r")),
          InversionOptions.positive(options, "u", 0.01f),
          alpha ->
              (int)
                  Math.min(iterations, 10 * Math.pow(2, doublings((float) alpha, divisor, echoes))),
          tolerance,
          maps.shape().elements() + coils * grid.elements());
    }
    if (echoes) {
      return new ConjugateSteps.Rule(iterations, tolerance, false)::plan;
    }
    int norm = options.integer("l", 1);
    float length = InversionOptions.positive(options, "s", 0.9f);
    require((norm == 1 || norm == 2) && length < 1, "these values of -l and -s");
    float weight = InversionOptions.notNegative(options, "l1val", 1);
    return new ProximalSteps.Rule(
        maps.shape(),
        norm == 1 ? Priors.wavelet(weight).jointly(Axis.COEFFICIENT) : null,
        iterations,
        tolerance,
        length,
        new MobaNoise(grid, support));
  }

  /** How often ADMM's first budget has doubled at an α, in BART's single precision. */
  private static double doublings(float alpha, float divisor, boolean echoes) {
    float logarithm = (float) Math.log((float) (1.0 / alpha));
    return echoes ? logarithm : Math.ceil(logarithm / (float) Math.log(divisor));
  }

  private static Schedule schedule(BartOptions options) throws NotCovered {
    float divisor = InversionOptions.positive(options, "R", 2);
    float least = InversionOptions.notNegative(options, "j", 0);
    if (!options.has("no_alpha_min_exp_decay")) {
      return new Schedule(1, divisor, least, 0);
    }
    // The loop around conjugate gradients has no floor.
    return new Schedule(1, divisor, 0, options.has("G") && !options.has("r") ? 0 : least);
  }

  private static double[] times(ComplexArray array, Shape kspace) throws NotCovered {
    require(array.shape().equals(kspace.only(Axis.ECHO)), "times of shape " + array.shape());
    float[] parts = array.toFloatArray();
    double[] times = new double[parts.length / 2];
    for (int i = 0; i < times.length; i++) {
      times[i] = parts[2 * i];
      require(times[i] >= 0 && Double.isFinite(times[i]) && parts[2 * i + 1] == 0, "these times");
    }
    require(Arrays.stream(times).distinct().count() > 1, "times that are all the same");
    return times;
  }
}
