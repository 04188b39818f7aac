import io.github.bartj.array.ArrayMath;
import io.github.bartj.array.Axis;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Shape;
import io.github.bartj.io.Pictures;
import io.github.bartj.linop.CartesianSense;
import io.github.bartj.linop.LinearOperator;
import io.github.bartj.mri.Pics;
import io.github.bartj.mri.SamplingPattern;
import io.github.bartj.prior.Prior;
import io.github.bartj.prior.Priors;
import io.github.bartj.tools.Tools;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/**
 * Plug and play: a denoiser takes the place of a prior.
 *
 * <p>Arguments: the picture to write, the matrix size, and optionally a network's ONNX file. The
 * picture shows the truth, SENSE with an l2 term, and SENSE with the denoiser.
 */
public final class PlugAndPlay {
  public static void main(String[] args) throws IOException {
    Path picture = Path.of(args.length > 0 ? args[0] : "plug-and-play.png");
    int size = args.length > 1 ? Integer.parseInt(args[1]) : 128;
    Prior prior =
        args.length > 2 ? Priors.onnx(Path.of(args[2])) : Priors.denoiser(PlugAndPlay::smooth);

    ComplexArray truth = Tools.phantom().size(size).run();
    ComplexArray coils = Tools.phantom().size(size).sensitivities(8).run();
    ComplexArray maps = ArrayMath.divide(coils, ArrayMath.rss(coils, Axis.COIL));
    ComplexArray lines = SamplingPattern.of(Shape.of(1, size)).centre(size / 8).poissonDisc(3);
    try (LinearOperator sense = CartesianSense.of(maps, lines)) {
      ComplexArray noise = ArrayMath.multiply(ComplexArray.random(maps.shape(), 1), lines);
      ComplexArray kspace = ArrayMath.combine(1, sense.apply(truth), 0.02, noise);
      ComplexArray plain = Pics.of(kspace, maps).prior(Priors.l2(0.03)).run();
      ComplexArray denoised = Pics.of(kspace, maps).prior(prior).iterations(60).run();
      System.out.printf("error of SENSE: %.4f%n", ArrayMath.nrmse(truth, plain));
      System.out.printf("error with the denoiser: %.4f%n", ArrayMath.nrmse(truth, denoised));

      ComplexArray panels = truth.like(truth.shape().with(Axis.TIME, 3));
      panels.slice(Axis.TIME, 0).copyFrom(truth);
      panels.slice(Axis.TIME, 1).copyFrom(plain);
      panels.slice(Axis.TIME, 2).copyFrom(denoised);
      Pictures.write(picture, Pictures.magnitude(panels));
    }
  }

  /** Moves each voxel towards its four neighbours, but hardly across an edge. */
  private static void smooth(ComplexArray noisy, ComplexArray clean, double step) {
    clean.copyFrom(noisy);
    for (Axis axis : List.of(Axis.READ, Axis.PHASE1)) {
      for (int shift : new int[] {-1, 1}) {
        try (ComplexArray jump = ArrayMath.roll(noisy, axis, shift);
            ComplexArray edge = ArrayMath.abs(ArrayMath.subtract(jump, jump, noisy))) {
          ArrayMath.add(edge, ArrayMath.scale(edge, edge, 30), 1);
          ArrayMath.combine(clean, 1, clean, 0.12 * step, ArrayMath.divide(jump, jump, edge));
        }
      }
    }
  }
}
