import io.github.bartj.array.ArrayMath;
import io.github.bartj.array.Axis;
import io.github.bartj.array.Complex;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Shape;
import io.github.bartj.grad.Tape;
import io.github.bartj.grad.Variable;
import io.github.bartj.io.Pictures;
import io.github.bartj.linop.CartesianSense;
import io.github.bartj.linop.LinearOperator;
import io.github.bartj.linop.Operators;
import io.github.bartj.linop.WaveletFamily;
import io.github.bartj.tools.Tools;
import java.io.IOException;
import java.nio.file.Path;

/**
 * Learns the weight of a wavelet prior. The loss is the error of an unrolled reconstruction against
 * the true image, and its gradient flows back through every iteration.
 *
 * <p>Arguments: the picture to write, and the matrix size. The picture shows the true image and the
 * reconstructions with the first weight and with the learned one.
 */
public final class LearnedWeight {
  private static final int UNROLLED = 30;
  private static final double FIRST_WEIGHT = 1e-4;

  public static void main(String[] args) throws IOException {
    Path picture = Path.of(args.length > 0 ? args[0] : "learned-weight.png");
    int size = args.length > 1 ? Integer.parseInt(args[1]) : 192;

    ComplexArray truth = Tools.phantom().size(size).run();
    ComplexArray coils = Tools.phantom().size(size).sensitivities(8).run();
    ComplexArray maps = ArrayMath.divide(coils, ArrayMath.rss(coils, Axis.COIL));
    ComplexArray lines =
        ComplexArray.generate(
            Shape.of(1, size),
            i -> new Complex(i[1] % 3 == 0 || Math.abs(i[1] - size / 2) < size / 12 ? 1 : 0, 0));

    try (LinearOperator sense = CartesianSense.of(maps, lines);
        LinearOperator wavelet =
            Operators.wavelet(truth.shape(), WaveletFamily.HAAR, Axis.spatial())) {
      ComplexArray kspace = sense.apply(truth);
      ArrayMath.combine(kspace, 1, kspace, 0.02, ComplexArray.random(kspace.shape(), 1));
      ComplexArray zeroFilled = sense.applyAdjoint(kspace);
      ComplexArray panels = truth.like(truth.shape().with(Axis.TIME, 3)).copyFrom(truth);

      // Descent on the weight's logarithm, with a step that is halved when the slope turns.
      double logWeight = Math.log(FIRST_WEIGHT);
      double step = 1.5;
      for (int epoch = 0; Math.abs(step) > 0.1 && epoch < 30; epoch++) {
        try (Tape tape = new Tape()) {
          Variable log = tape.variable(ComplexArray.ofReal(Shape.of(), logWeight));
          Variable image = reconstruct(tape.constant(zeroFilled), log.exp(), sense, wavelet);
          Variable loss = image.minus(tape.constant(truth)).squaredNorm();
          double slope = tape.gradient(loss, log).get().real();
          System.out.printf(
              "weight %.5f: loss %.3f, slope %.3f%n", Math.exp(logWeight), loss.scalar(), slope);
          panels.slice(Axis.TIME, epoch == 0 ? 1 : 2).copyFrom(image.value());
          step = step * slope > 0 ? -step / 2 : step;
          logWeight += step;
        }
      }
      System.out.printf(
          "error with the first weight: %.4f%n",
          ArrayMath.nrmse(truth, panels.slice(Axis.TIME, 1)));
      System.out.printf(
          "error with the learned weight: %.4f%n",
          ArrayMath.nrmse(truth, panels.slice(Axis.TIME, 2)));
      Pictures.write(picture, Pictures.magnitude(panels, 0, 0.6));
    }
  }

  /** Iterative soft thresholding. The linear steps reuse two arrays, and still have gradients. */
  private static Variable reconstruct(
      Variable zeroFilled, Variable weight, LinearOperator sense, LinearOperator wavelet) {
    try (ComplexArray normal = ComplexArray.allocate(sense.inputShape());
        ComplexArray coefficients = ComplexArray.allocate(wavelet.outputShape())) {
      Variable x = zeroFilled;
      for (int i = 0; i < UNROLLED; i++) {
        Variable stepped = x.plus(zeroFilled).minus(x.applyNormal(sense, normal));
        x = stepped.apply(wavelet, coefficients).softThreshold(weight).applyAdjoint(wavelet);
      }
      return x;
    }
  }
}
