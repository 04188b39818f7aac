import io.github.bartj.array.ArrayMath;
import io.github.bartj.array.Axis;
import io.github.bartj.array.Complex;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Shape;
import io.github.bartj.io.Pictures;
import io.github.bartj.linop.LinearOperator;
import io.github.bartj.linop.Nufft;
import io.github.bartj.linop.Operators;
import io.github.bartj.linop.Trajectories;
import io.github.bartj.linop.Trajectory;
import io.github.bartj.prior.Priors;
import io.github.bartj.quant.InversionRecovery;
import io.github.bartj.quant.SignalDictionary;
import io.github.bartj.quant.SignalModel;
import io.github.bartj.solve.ConjugateGradient;
import io.github.bartj.tools.Tools;
import java.io.IOException;
import java.nio.file.Path;
import java.util.stream.IntStream;

/**
 * T1 mapping from one radial inversion recovery. Every recovery curve is close to a sum of three
 * basis functions, so three images of coefficients stand for all the echoes. Matching them with a
 * dictionary gives T1.
 *
 * <p>Arguments: the picture to write, and the matrix size. The picture shows the true T1 and the
 * estimate, from 0 to 2 s.
 */
public final class SubspaceT1 {
  private static final int ECHOES = 24;
  private static final int COEFFICIENTS = 3;
  private static final double ECHO_SPACING = 0.125;

  public static void main(String[] args) throws IOException {
    Path picture = Path.of(args.length > 0 ? args[0] : "subspace-t1.png");
    int size = args.length > 1 ? Integer.parseInt(args[1]) : 128;
    SignalModel model =
        InversionRecovery.of(
            IntStream.range(0, ECHOES).mapToDouble(n -> (n + 0.5) * ECHO_SPACING).toArray());

    // Eleven tubes, one along each position of the coefficient axis, each with its own T1.
    ComplexArray tubes = Tools.phantom().size(size).tubes().basisFunctions().run();
    ComplexArray tubeT1 =
        ComplexArray.generate(
            tubes.shape().only(Axis.COEFFICIENT),
            i -> new Complex(1.8 - 0.14 * i[Axis.COEFFICIENT.index()], 0));
    Shape image = Shape.of(size, size);
    ComplexArray trueT1 = ArrayMath.multiply(tubes.like(image), tubes, tubeT1);
    ComplexArray truth = tubes.like(image.with(Axis.COEFFICIENT, model.parameters().size()));
    ComplexArray object = truth.slice(Axis.COEFFICIENT, model.indexOf("M0"));
    ArrayMath.nonZero(object, trueT1);
    ArrayMath.reciprocal(truth.slice(Axis.COEFFICIENT, model.indexOf("R1")), trueT1);
    truth.slice(Axis.COEFFICIENT, model.indexOf("c")).fill(Math.log(2), 0);
    ComplexArray series = model.signals(truth);
    ComplexArray coils = Tools.phantom().size(size).sensitivities(4).run();
    ComplexArray maps = ArrayMath.divide(coils, ArrayMath.rss(coils, Axis.COIL));

    ComplexArray spokes = Trajectories.goldenAngle(2 * size, size / 8, ECHOES).cycles(image);
    try (SignalDictionary dictionary = SignalDictionary.of(model).range("T1", 0.2, 2.2).build();
        ComplexArray basis = dictionary.basis(COEFFICIENTS);
        Trajectory trajectory =
            Trajectory.of(
                spokes.transpose(Axis.TIME, Axis.ECHO), Trajectory.Unit.CYCLES_PER_FIELD_OF_VIEW);
        LinearOperator sense =
            Nufft.of(trajectory, series.shape().with(Axis.COIL, 4))
                .after(Operators.multiply(maps));
        LinearOperator encoding =
            sense.after(
                Operators.multiply(
                    basis, image.with(Axis.COEFFICIENT, COEFFICIENTS), series.shape()))) {
      System.out.println(encoding.explain());
      ComplexArray kspace = sense.apply(series);
      ComplexArray coefficients =
          ConjugateGradient.of(encoding, kspace).prior(Priors.l2(0.001)).solve().estimate();
      ComplexArray t1 = ArrayMath.multiply(dictionary.match(coefficients, basis).get("T1"), object);
      System.out.printf("error of T1: %.4f%n", ArrayMath.nrmse(trueT1, t1));

      ComplexArray panels = t1.like(image.with(Axis.TIME, 2));
      panels.slice(Axis.TIME, 0).copyFrom(trueT1);
      panels.slice(Axis.TIME, 1).copyFrom(t1);
      Pictures.write(picture, Pictures.magnitude(panels, 0, 2));
    }
  }
}
