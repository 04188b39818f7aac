import io.github.bartj.array.ArrayMath;
import io.github.bartj.array.Axis;
import io.github.bartj.array.Complex;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Shape;
import io.github.bartj.io.Pictures;
import io.github.bartj.linop.LinearOperator;
import io.github.bartj.linop.Operators;
import io.github.bartj.mri.SamplingPattern;
import io.github.bartj.prior.Prior;
import io.github.bartj.prior.Priors;
import io.github.bartj.solve.ConjugateGradient;
import io.github.bartj.solve.Fista;
import io.github.bartj.tools.Tools;
import java.io.IOException;
import java.nio.file.Path;

/**
 * L+S: a movie is the sum of a background of low rank and a sparse part that moves.
 *
 * <p>Arguments: the picture to write, and the matrix size. The picture shows one frame of the
 * truth, of L and of S.
 */
public final class LowRankPlusSparse {
  private static final int FRAMES = 16;
  private static final Axis PARTS = Axis.COEFFICIENT;

  public static void main(String[] args) throws IOException {
    Path picture = Path.of(args.length > 0 ? args[0] : "low-rank-plus-sparse.png");
    int size = args.length > 1 ? Integer.parseInt(args[1]) : 128;

    ComplexArray body = Tools.phantom().size(size).run();
    ComplexArray coils = Tools.phantom().size(size).sensitivities(4).run();
    ComplexArray maps = ArrayMath.divide(coils, ArrayMath.rss(coils, Axis.COIL));
    Shape movie = body.shape().with(Axis.TIME, FRAMES);
    ComplexArray spot =
        ComplexArray.generate(
            movie,
            i -> {
              Complex path = Complex.polar(size / 4.0, 2 * Math.PI * i[Axis.TIME.index()] / FRAMES);
              Complex here = new Complex(i[0] - size / 2, i[1] - size / 2);
              return here.minus(path).abs() < size / 24.0 ? Complex.ONE : Complex.ZERO;
            });
    ComplexArray truth = ArrayMath.add(body, spot);
    ComplexArray lines = SamplingPattern.of(movie.without(Axis.READ)).centre(4).poissonDisc(4);

    Shape both = movie.with(PARTS, 2);
    try (LinearOperator sense =
            Operators.multiply(lines)
                .after(Operators.fft(movie.with(Axis.COIL, 4), Axis.spatial()))
                .after(Operators.multiply(maps));
        LinearOperator model = sense.after(Operators.sum(both, PARTS))) {
      ComplexArray kspace = sense.apply(truth);
      Prior prior =
          Priors.stack(PARTS, Priors.nuclearNorm(0.005 * size, Axis.TIME), Priors.l1(0.008));
      ComplexArray parts = Fista.of(model, kspace).prior(prior).iterations(150).solve().estimate();
      ComplexArray plain = ConjugateGradient.of(sense, kspace).solve().estimate();
      ComplexArray sum = ArrayMath.sum(parts, PARTS);
      System.out.printf("error frame by frame: %.4f%n", ArrayMath.nrmse(truth, plain));
      System.out.printf("error of L + S: %.4f%n", ArrayMath.nrmse(truth, sum));
      System.out.printf("error of S: %.4f%n", ArrayMath.nrmse(spot, parts.slice(PARTS, 1)));

      ComplexArray panels = body.like(body.shape().with(PARTS, 3));
      panels.slice(PARTS, 0).copyFrom(truth.slice(Axis.TIME, 0));
      panels.range(PARTS, 1, 3).copyFrom(parts.slice(Axis.TIME, 0));
      Pictures.write(picture, Pictures.magnitude(panels));
    }
  }
}
