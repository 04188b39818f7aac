package io.github.bartj.cli.fast;

import static io.github.bartj.cli.fast.InversionOptions.require;

import io.github.bartj.array.ArrayMath;
import io.github.bartj.array.Axis;
import io.github.bartj.array.Complex;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Shape;
import io.github.bartj.fft.Fft;
import io.github.bartj.fft.NufftPolicy;
import io.github.bartj.newton.GridSamples;
import io.github.bartj.newton.PathSamples;
import io.github.bartj.newton.Scaling;

/** The data of {@code moba} on its grid, filtered and scaled as its options say. */
final class MobaSamples {
  private MobaSamples() {}

  /** Returns arrays that may be changed, and that are closed with the command's samples. */
  static GridSamples read(BartOptions options, CommandSamples samples) throws NotCovered {
    require(!(options.has("t") && options.has("p")), "both -t and -p");
    Shape positions = samples.kspace.shape().without(Axis.COIL);
    require(!options.has("p") || samples.pattern.shape().equals(positions), "this pattern's shape");
    GridSamples data =
        samples.hasTrajectory()
            ? gridded(options, samples)
            : new GridSamples(
                samples.own(samples.kspace.copy()),
                samples.own(samples.pattern.broadcast(positions).copy()),
                null,
                options.has("p"));
    ComplexArray pattern = data.pattern();
    if (options.has("k")) {
      ComplexArray filter = samples.own(edgeFilter(options, pattern.shape().only(Axis.spatial())));
      ArrayMath.combine(pattern, 1, pattern, 1, samples.own(filter.to(pattern.device())));
    }
    boolean relative = options.has("normalize_scaling");
    scale(data.kspace(), InversionOptions.positive(options, "scale_data", 1), relative);
    scale(pattern, InversionOptions.positive(options, "scale_psf", 1), relative);
    if (samples.hasTrajectory() && options.real("f", 0) <= 0.5) {
      ArrayMath.real(pattern, pattern); // The rest is of a distance that such images do not have.
    }
    return data;
  }

  /** Scales as {@code moba -G} does after that: each frame's data, and the pattern by its mean. */
  static void scaleForEchoes(GridSamples data) {
    for (long frame = 0; frame < data.kspace().size(Axis.TIME); frame++) {
      scale(data.kspace().slice(Axis.TIME, frame), Scaling.USUAL_NORM, true);
    }
    if (data.gridded()) {
      ComplexArray first = data.pattern().slice(Axis.ECHO, 0).slice(Axis.TIME, 0);
      try (ComplexArray sum = ArrayMath.sum(first, Axis.spatial())) {
        scale(data.pattern(), first.shape().elements() / ArrayMath.norm(sum) / 10, false);
      }
    }
  }

  private static void scale(ComplexArray array, double factor, boolean relative) {
    double norm = relative ? ArrayMath.norm(array) : 1;
    ArrayMath.scale(array, array, norm > 0 ? factor / norm : 1);
  }

  private static GridSamples gridded(BartOptions options, CommandSamples samples)
      throws NotCovered {
    float oversampling = InversionOptions.positive(options, "o", 1);
    Shape matrix =
        options.has("img_dims") ? options.sizes("img_dims", 1) : samples.matrix(oversampling);
    Shape grid = PathSamples.gridFor(matrix);
    PathSamples spokes =
        samples.on(grid, 2 * oversampling, samples.pattern, false, NufftPolicy.getDefault());
    // BART's transform is scaled for the whole grid.
    double share = (double) matrix.elements() / grid.elements();
    ComplexArray kspace = transform(samples.own(spokes.coilImages(grid)), Math.sqrt(share));
    try (ComplexArray kernel = spokes.pointSpread()) {
      transform(kernel, share * Math.sqrt((double) grid.elements()));
      ComplexArray pattern = kernel.broadcast(kspace.shape().without(Axis.COIL)).copy();
      return new GridSamples(kspace, samples.own(pattern), null, true);
    }
  }

  private static ComplexArray transform(ComplexArray images, double factor) {
    try (Fft fft = Fft.of(images.shape(), Axis.spatial()).centred().unitary()) {
      return ArrayMath.scale(images, fft.execute(images, images), factor);
    }
  }

  /** What is added to the pattern, so that the corners of k-space are pulled towards zero. */
  private static ComplexArray edgeFilter(BartOptions options, Shape grid) throws NotCovered {
    require(!(options.has("kfilter-1") && options.has("kfilter-2")), "two filters");
    double strength = options.real("e", 2e-3f);
    boolean steep = options.has("kfilter-2");
    return ComplexArray.generate(
        grid,
        at -> {
          double radius =
              Math.hypot((double) at[0] / grid.size(0) - 0.5, (double) at[1] / grid.size(1) - 0.5);
          double edge = Math.atan((steep ? 100 : 1) * (1 - 2 * radius)) / Math.PI;
          return new Complex(strength * (steep ? 25 - 50 * edge : 1 - edge), 0);
        });
  }
}
