package io.github.bartj.linop;

import io.github.bartj.array.ArrayMath;
import io.github.bartj.array.Axis;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Shape;
import io.github.bartj.bart.Bart;
import io.github.bartj.internal.NufftChoice;
import io.github.bartj.internal.kernel.NufftEngine;
import io.github.bartj.internal.memory.Buffer;
import io.github.bartj.internal.memory.View;
import io.github.bartj.internal.memory.Viewed;
import java.util.Arrays;

/**
 * The last resort: BART's {@code nufft} command. That is accurate only on even sizes and with its
 * periodic option, so odd images are padded and their coordinates stretched to match.
 */
final class BartGridder implements NufftEngine {
  /** Its kernel is fixed; this bounds its error on white noise. */
  private static final double TOLERANCE = 2e-5;

  private final Shape image;
  private final Shape even;
  private final Shape kspace;
  private final ComplexArray coordinates;
  private final double scale;

  BartGridder(Problem problem) {
    int[] sizes = problem.sizes();
    long[] padded = Arrays.stream(sizes).mapToLong(n -> n > 1 ? n + n % 2 : 1).toArray();
    image = Shape.of(sizes[0], sizes[1], sizes[2], problem.channels());
    even = Shape.of(padded).with(Axis.COIL, problem.channels());
    kspace = Shape.of(1, problem.samples(), 1, problem.channels());
    scale = Math.sqrt((double) even.elements() / image.elements());
    double[] stretch = new double[sizes.length];
    Arrays.setAll(stretch, axis -> sizes[axis] > 1 ? (double) padded[axis] / sizes[axis] : 0);
    try (ComplexArray factors = ComplexArray.ofReal(Shape.of(sizes.length), stretch)) {
      Shape all = Shape.of(sizes.length, problem.samples(), problem.frames());
      coordinates = ArrayMath.multiply(at(problem.coordinates(), all), factors);
    }
  }

  @Override
  public String name() {
    return NufftChoice.BART.toString();
  }

  @Override
  public void forward(int frame, long samples, long images) {
    try (ComplexArray padded = ArrayMath.resize(at(images, image), even);
        Bart.Result result =
            Bart.run("nufft -P {} {} {out}", coordinates.slice(Axis.PHASE2, frame), padded)) {
      ArrayMath.scale(at(samples, kspace), result.output(), scale);
    }
  }

  @Override
  public void adjoint(int frame, long images, long samples) {
    String line =
        "nufft -P -a -d " + even.size(0) + ":" + even.size(1) + ":" + even.size(2) + " {} {} {out}";
    try (Bart.Result result =
        Bart.run(line, coordinates.slice(Axis.PHASE2, frame), at(samples, kspace))) {
      ArrayMath.scale(at(images, image), result.output().centre(image), scale);
    }
  }

  @Override
  public double tolerance() {
    return TOLERANCE;
  }

  @Override
  public void close() {
    coordinates.close();
  }

  private static ComplexArray at(long address, Shape shape) {
    Buffer lent = Buffer.borrow(address, shape.elements() * View.ELEMENT, () -> {});
    return Viewed.array(ComplexArray.class, View.packed(lent, shape.sizes()), false);
  }
}
