package io.github.bartj.cli.fast;

import static io.github.bartj.cli.fast.InversionOptions.count;
import static io.github.bartj.cli.fast.InversionOptions.require;

import io.github.bartj.array.ArrayMath;
import io.github.bartj.array.Axis;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Shape;
import io.github.bartj.internal.memory.DataCheck;
import io.github.bartj.internal.memory.Workspace;
import io.github.bartj.linop.Trajectory;
import io.github.bartj.newton.Acquisition;
import io.github.bartj.newton.ConjugateSteps;
import io.github.bartj.newton.Estimate;
import io.github.bartj.newton.GridSamples;
import io.github.bartj.newton.Inversion;
import io.github.bartj.newton.PathSamples;
import io.github.bartj.newton.PlainImages;
import io.github.bartj.newton.Scaling;
import io.github.bartj.newton.Smoothness;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** {@code ncalib} in the Java engine: NLINV on the centre of k-space, with maps at full size. */
final class NcalibPath implements FastPath {
  private static final String[] OPTIONS =
      ("g t= p= B= r= i= cgiter= cgtol= alpha= M= a= b= c= w= o N m= x|dims= sens-os="
              + " shared-col-dims= scale-loop-dims=")
          .split(" ", -1);

  private static final int REGION = 48;

  /** The coils' frequencies along each axis. As many at the region's edge stay empty for them. */
  private static final int BAND = 16;

  @Override
  public void run(List<String> arguments, Operands operands) throws NotCovered, IOException {
    BartOptions options = BartOptions.parse(arguments, OPTIONS);
    List<String> names = options.operands(2, 3);
    operands.requireWritable(names.subList(1, names.size()));
    try (CommandSamples samples =
        new CommandSamples(options, operands, names.get(0), options.value("B"))) {
      require(!samples.repeats(), "a trajectory or pattern with fewer frames");
      require(samples.hasTrajectory() || !options.has("x"), "-x without a trajectory");
      Shape sampled = samples.hasTrajectory() ? samples.matrix(1) : samples.space();
      Shape full = options.has("x") ? options.sizes("x", 1) : sampled;
      require(Arrays.equals(full.axes(), sampled.axes()), "the sizes of -x");
      Shape region = options.sizes("r", REGION).only(full.axes());
      Shape used = region;
      for (Axis axis : full.axes()) {
        long size =
            Math.min(region.size(axis), samples.hasTrajectory() ? 1 << 16 : full.size(axis));
        require(size > BAND + 1 && full.size(axis) >= BAND, "a region this small");
        region = region.with(axis, size);
        used = used.with(axis, size - BAND);
      }
      Acquisition centre =
          samples.hasTrajectory() ? spokes(samples, region, used) : lines(samples, region, used);
      int sets = count(options, "m", 1, 1);
      float oversampling = options.real("sens-os", sets == 1 ? 1.25f : 1);
      Shape image = region;
      Shape period = InversionOptions.oversampled(image, oversampling);
      Shape fullPeriod = options.has("o") ? full : InversionOptions.oversampled(full, oversampling);
      double gain = Math.sqrt((double) image.elements() / full.elements());
      int steps = count(options, "i", 16, 0);
      Estimate estimate =
          inversion(options, centre, image, period, fullPeriod)
              .images(PlainImages.on(image, gain, false))
              .sets(sets)
              .steps(steps, InversionOptions.schedule(options, 1e-3f))
              .onStep(InversionOptions.reporter(operands, 1, steps))
              .solve(samples.own(new Workspace()));
      ComplexArray maps = samples.own(estimate.maps(fullPeriod, full));
      operands.output(names.get(1), normalise(maps, options.has("N")).share());
      if (names.size() > 2) {
        ComplexArray intensity =
            samples.own(ArrayMath.rss(samples.own(estimate.maps(image)), Axis.COIL));
        ArrayMath.scale(intensity, intensity, gain / estimate.scale());
        operands.output(
            names.get(2), ArrayMath.multiply(samples.own(estimate.images(image)), intensity));
      }
    }
  }

  /** The weights are those of the maps at full size, whose period is the unit of k. */
  private static Inversion inversion(
      BartOptions options, Acquisition centre, Shape image, Shape period, Shape fullPeriod)
      throws NotCovered {
    Axis[] shared = InversionOptions.frameAxes(options, "shared-col-dims");
    Shape looped = centre.channels().only(InversionOptions.frameAxes(options, "scale-loop-dims"));
    require(
        !(options.has("B") && options.has("scale-loop-dims")), "--scale-loop-dims with a basis");
    double loops = Math.sqrt((double) looped.elements());
    Smoothness usual = InversionOptions.smoothness(options, period);
    Smoothness smoothness =
        new Smoothness(
            usual.a(),
            usual.b(),
            InversionOptions.positive(options, "c", 1)
                / Math.sqrt((double) looped.only(shared).elements()),
            period,
            fullPeriod,
            Shape.of(BAND, BAND, BAND));
    ConjugateSteps.Rule rule = InversionOptions.conjugateGradients(options, false);
    Scaling scaling =
        new Scaling(
            centre instanceof PathSamples ? Scaling.Rule.IMAGE_NORM : Scaling.Rule.GRID_NORM,
            Scaling.USUAL_NORM * (image.axes().length == 2 ? 1 : 10) * loops);
    return new Inversion(centre, image, smoothness)
        .sharingCoils(shared)
        .inner(
            new ConjugateSteps.Rule(rule.iterations(), rule.tolerance() / Math.sqrt(loops), false)
                ::plan)
        .scaling(InversionOptions.scaling(options, scaling));
  }

  private static Acquisition lines(CommandSamples samples, Shape region, Shape used) {
    ComplexArray pattern = samples.pattern;
    return new GridSamples(
        centreOf(samples, samples.kspace, region, used),
        centreOf(
            samples, pattern.broadcast(pattern.shape().broadcast(samples.space())), region, used),
        null,
        false);
  }

  private static ComplexArray centreOf(
      CommandSamples samples, ComplexArray array, Shape region, Shape used) {
    Shape further = array.shape().without(Axis.spatial());
    return samples.own(
        ArrayMath.resize(array.centre(used.broadcast(further)), region.broadcast(further)));
  }

  private static Acquisition spokes(CommandSamples samples, Shape region, Shape used)
      throws NotCovered {
    ComplexArray weights;
    try (Trajectory path = samples.trajectory(1);
        ComplexArray inside = path.inside(used)) {
      weights = samples.own(ArrayMath.multiply(samples.pattern, inside));
    }
    PathSamples all = samples.on(PathSamples.gridFor(region), 2, weights, false);
    // The ends of the readouts, which are most of them, need not be gridded at all.
    Axis[] others = weights.shape().without(Axis.PHASE1).axes();
    float[] energy = samples.own(ArrayMath.rss(weights, others)).magnitudes();
    int[] kept = IntStream.range(0, energy.length).filter(i -> energy[i] > 0).toArray();
    DataCheck.require(
        kept.length > 0,
        () -> new IllegalArgumentException("k-space has no sample in the calibration region"));
    return kept.length == 0 ? all : all.readouts(kept[0], kept[kept.length - 1] + 1L);
  }

  /** Divides the maps by their root sum of squares, or by its largest value. */
  private static ComplexArray normalise(ComplexArray maps, boolean eachVoxel) {
    try (ComplexArray intensity = ArrayMath.rss(maps, Axis.COIL, Axis.MAPS)) {
      if (eachVoxel) {
        return ArrayMath.multiply(maps, maps, ArrayMath.reciprocal(intensity, intensity));
      }
      float most = 0;
      for (float value : intensity.magnitudes()) {
        most = Math.max(most, value);
      }
      return ArrayMath.scale(maps, maps, most > 0 ? 1 / most : 1);
    }
  }
}
