import io.github.bartj.array.ArrayMath;
import io.github.bartj.array.Axis;
import io.github.bartj.array.Complex;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.io.Pictures;
import io.github.bartj.linop.LinearOperator;
import io.github.bartj.linop.Nufft;
import io.github.bartj.linop.Operators;
import io.github.bartj.linop.Trajectories;
import io.github.bartj.linop.Trajectory;
import io.github.bartj.prior.Priors;
import io.github.bartj.solve.LeastSquares;
import io.github.bartj.tools.Tools;
import java.io.IOException;
import java.nio.file.Path;

/**
 * A contrast agent arrives during a golden-angle scan. Each frame has about a twelfth of the spokes
 * that it would need alone, and total variation along time shares the rest between the frames.
 *
 * <p>Arguments: the picture to write, and the matrix size. The picture shows four frames, each
 * reconstructed alone (above) and all together (below).
 */
public final class DynamicGoldenAngle {
  private static final int FRAMES = 16;

  public static void main(String[] args) throws IOException {
    Path picture = Path.of(args.length > 0 ? args[0] : "dynamic-golden-angle.png");
    int size = args.length > 1 ? Integer.parseInt(args[1]) : 128;

    ComplexArray anatomy = Tools.phantom().size(size).run();
    ComplexArray agent =
        ComplexArray.generate(anatomy.shape().with(Axis.TIME, FRAMES), i -> uptake(i, size));
    ComplexArray movie = ArrayMath.add(anatomy, agent);
    ComplexArray coils = Tools.phantom().size(size).sensitivities(4).run();
    ComplexArray maps = ArrayMath.divide(coils, ArrayMath.rss(coils, Axis.COIL));

    try (Trajectory spokes = Trajectories.goldenAngle(2 * size, size / 8, FRAMES);
        LinearOperator encoding =
            Nufft.of(spokes, maps.shape().with(Axis.TIME, FRAMES))
                .after(Operators.multiply(maps))) {
      System.out.println(encoding.explain());
      ComplexArray kspace = encoding.apply(movie);
      ArrayMath.combine(kspace, 1, kspace, 0.003, ComplexArray.random(kspace.shape(), 1));

      ComplexArray alone = LeastSquares.of(encoding, kspace, Priors.l2(0.001)).solve().estimate();
      ComplexArray together =
          LeastSquares.of(encoding, kspace, Priors.totalVariation(0.01).along(Axis.TIME))
              .iterations(20)
              .solve()
              .estimate();
      System.out.printf("error frame by frame: %.4f%n", ArrayMath.nrmse(movie, alone));
      System.out.printf("error with total variation: %.4f%n", ArrayMath.nrmse(movie, together));

      ComplexArray panels = movie.like(anatomy.shape().with(Axis.TIME, 8));
      panels.range(Axis.TIME, 0, 4).copyFrom(alone.range(Axis.TIME, 2, FRAMES, 4));
      panels.range(Axis.TIME, 4, 8).copyFrom(together.range(Axis.TIME, 2, FRAMES, 4));
      Pictures.write(picture, Pictures.magnitude(panels, 0, 0.8));
    }
  }

  /** A round lesion that brightens in the middle of the scan. */
  private static Complex uptake(long[] index, int size) {
    double distance = Math.hypot(index[0] - 0.68 * size, index[1] - 0.56 * size);
    double arrived = 1 / (1 + Math.exp(FRAMES / 2.0 - index[Axis.TIME.index()]));
    return new Complex(distance < 0.07 * size ? 0.5 * arrived : 0, 0);
  }
}
