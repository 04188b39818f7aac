package io.github.bartj.prior;

import io.github.bartj.array.ArrayMath;
import io.github.bartj.array.Axis;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Device;
import io.github.bartj.array.Shape;
import io.github.bartj.internal.backend.onnx.Network;
import io.github.bartj.internal.memory.DataCheck;
import io.github.bartj.internal.memory.Rehearsable;
import io.github.bartj.internal.memory.Rounds;
import io.github.bartj.internal.memory.View;
import io.github.bartj.internal.parallel.Cancellation;
import io.github.bartj.internal.parallel.Pool;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;

/**
 * The plug-and-play term of a denoising network D, which ONNX Runtime runs on the host with bartj's
 * number of threads. Its proximal map is x + strength (s D(x / s) - x), whatever the step.
 *
 * <p>D has one float32 input and one output, both (1, 2, rows, columns) or, for volumes, with a
 * third size. The two channels are the real and the imaginary part. The sizes are those of the
 * image's first axes of space that are longer than 1, in order, and D sees each position along all
 * other axes by itself. Immutable.
 */
public final class OnnxPrior implements Prior, Rehearsable {
  private static final double AUTOMATIC = 0;
  private static final double BRIGHT_QUANTILE = 0.995;

  private final Path file;
  private final long[] declared;
  private final double strength;
  private final double scale;

  private OnnxPrior(Path file, long[] declared, double strength, double scale) {
    this.file = file;
    this.declared = declared;
    this.strength = strength;
    this.scale = scale;
  }

  static OnnxPrior of(Path file) throws IOException {
    return new OnnxPrior(file, Network.sizesOf(file), 1, AUTOMATIC);
  }

  /** Returns this term with a part, from 0 to 1, of the network's change. The default is 1. */
  public OnnxPrior strength(double part) {
    if (!(part >= 0 && part <= 1)) {
      throw new IllegalArgumentException("a denoiser's strength is from 0 to 1, not " + part);
    }
    return new OnnxPrior(file, declared, part, scale);
  }

  /**
   * Returns this term with s, the magnitude that the network is to see as 1. By default it follows
   * x, and is the 99.5th percentile of the magnitudes in its brightest image.
   */
  public OnnxPrior scale(double brightness) {
    if (!(brightness > 0 && Double.isFinite(brightness))) {
      throw new IllegalArgumentException(
          "the network's scale must be finite and above 0, but is " + brightness);
    }
    return new OnnxPrior(file, declared, strength, brightness);
  }

  @Override
  public boolean separatesAlong(Axis axis) {
    return scale != AUTOMATIC && axis.index() > Axis.PHASE2.index();
  }

  @Override
  public Proximal plan(ComplexArray example) {
    Shape shape = example.shape();
    Axis[] space = shape.only(Axis.spatial()).axes();
    long[] sizes = Arrays.stream(space).limit(declared.length).mapToLong(shape::size).toArray();
    for (int i = 0; i < declared.length; i++) {
      if (i >= sizes.length || (declared[i] > 0 && declared[i] != sizes[i])) {
        throw new IllegalArgumentException(
            file
                + ": the network takes images of "
                + Network.describe(declared)
                + ", but the image is "
                + shape);
      }
    }
    return new Denoising(shape, sizes);
  }

  @Override
  public String toString() {
    return "the network " + file.getFileName();
  }

  private static double brightness(ComplexArray images) {
    double[] most = {0};
    Pool.alone(
        () -> {
          for (long i = 0; i < images.size(Axis.BATCH); i++) {
            float[] magnitudes = images.slice(Axis.BATCH, i).magnitudes();
            Arrays.sort(magnitudes);
            most[0] = Math.max(most[0], magnitudes[(int) (BRIGHT_QUANTILE * magnitudes.length)]);
          }
        });
    return most[0];
  }

  private final class Denoising extends InPlaceProximal {
    private final Shape image;
    private final Network network;

    /** The last axis is the fastest in a tensor. */
    private final ComplexArray reversed;

    Denoising(Shape shape, long[] sizes) {
      super(shape, Device.cpu());
      image = Shape.of(sizes);
      network = workspace.own(new Network(file, sizes));
      Axis last = Axis.of(sizes.length - 1);
      Shape backwards = image.with(Axis.READ, image.size(last)).with(last, image.size(Axis.READ));
      reversed = workspace.own(ComplexArray.allocate(backwards));
    }

    @Override
    boolean needsHost() {
      return true;
    }

    @Override
    void update(ComplexArray x, double step) {
      long count = x.shape().elements() / image.elements();
      ComplexArray images = x.reshape(image.with(Axis.BATCH, count));
      ComplexArray tensor = reversed.transpose(Axis.READ, Axis.of(image.rank() - 1));
      double s = scale == AUTOMATIC ? brightness(images) : scale;
      if (s == 0) {
        return;
      }
      for (long i : Rounds.of(count)) {
        Cancellation.check("the denoiser");
        ComplexArray one = images.slice(Axis.BATCH, i);
        // What is not finite already is the solver's to report.
        boolean sound = Double.isFinite(ArrayMath.norm(ArrayMath.scale(tensor, one, 1 / s)));
        network.apply(View.of(reversed).address());
        DataCheck.require(
            !sound || Double.isFinite(ArrayMath.norm(reversed)),
            () -> new IllegalArgumentException(file + ": the network's output is not finite"));
        ArrayMath.combine(one, 1 - strength, one, strength * s, tensor);
      }
    }
  }
}
