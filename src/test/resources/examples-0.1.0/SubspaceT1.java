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
import io.github.bartj.solve.ConjugateGradient;
import io.github.bartj.tools.Tools;
import java.io.IOException;
import java.nio.file.Path;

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
  private static final int ENTRIES = 200;
  private static final double ECHO_SPACING_MS = 125;
  private static final double T1_STEP_MS = 10;

  public static void main(String[] args) throws IOException {
    Path picture = Path.of(args.length > 0 ? args[0] : "subspace-t1.png");
    int size = args.length > 1 ? Integer.parseInt(args[1]) : 128;

    // Eleven tubes, one along each position of the coefficient axis, each with its own T1.
    ComplexArray tubes = Tools.phantom().size(size).tubes().basisFunctions().run();
    ComplexArray tubeT1 =
        ComplexArray.generate(
            tubes.shape().only(Axis.COEFFICIENT),
            i -> new Complex(1800 - 140 * i[Axis.COEFFICIENT.index()], 0));
    Shape image = Shape.of(size, size);
    ComplexArray trueT1 = ArrayMath.multiply(tubes.like(image), tubes, tubeT1);
    Shape echoes = image.with(Axis.ECHO, ECHOES);
    ComplexArray series =
        ComplexArray.generate(
            echoes, i -> recovery(i[Axis.ECHO.index()], trueT1.get(i[0], i[1]).real()));
    ComplexArray coils = Tools.phantom().size(size).sensitivities(4).run();
    ComplexArray maps = ArrayMath.divide(coils, ArrayMath.rss(coils, Axis.COIL));

    ComplexArray curves =
        ComplexArray.generate(Shape.of(ECHOES, ENTRIES), i -> recovery(i[0], t1Of(i[1])));
    ComplexArray dictionary = ArrayMath.divide(curves, ArrayMath.rss(curves, Axis.READ));
    ComplexArray components =
        Tools.svd(dictionary).economy().run().u().range(Axis.PHASE1, 0, COEFFICIENTS);
    ComplexArray basis =
        components.transpose(Axis.READ, Axis.ECHO).transpose(Axis.PHASE1, Axis.COEFFICIENT);

    ComplexArray spokes = Trajectories.goldenAngle(2 * size, size / 8, ECHOES).cycles(image);
    try (Trajectory trajectory =
            Trajectory.of(
                spokes.transpose(Axis.TIME, Axis.ECHO), Trajectory.Unit.CYCLES_PER_FIELD_OF_VIEW);
        LinearOperator sense =
            Nufft.of(trajectory, echoes.with(Axis.COIL, 4)).after(Operators.multiply(maps));
        LinearOperator expand =
            Operators.multiply(basis, image.with(Axis.COEFFICIENT, COEFFICIENTS), echoes);
        LinearOperator encoding = sense.after(expand);
        LinearOperator correlate =
            Operators.matrix(dictionary, image.with(Axis.ECHO, ENTRIES), Axis.ECHO)
                .adjoint()
                .after(expand)) {
      System.out.println(encoding.explain());
      ComplexArray kspace = sense.apply(series);
      ComplexArray coefficients =
          ConjugateGradient.of(encoding, kspace).prior(Priors.l2(0.001)).solve().estimate();
      ComplexArray t1 = bestMatch(correlate.apply(coefficients), image);
      ArrayMath.multiply(t1, t1, ArrayMath.nonZero(t1.like(image), trueT1));
      System.out.printf("error of T1: %.4f%n", ArrayMath.nrmse(trueT1, t1));

      ComplexArray panels = t1.like(image.with(Axis.TIME, 2));
      panels.slice(Axis.TIME, 0).copyFrom(trueT1);
      panels.slice(Axis.TIME, 1).copyFrom(t1);
      Pictures.write(picture, Pictures.magnitude(panels, 0, 2000));
    }
  }

  private static Complex recovery(long echo, double t1) {
    return new Complex(t1 > 0 ? 1 - 2 * Math.exp(-(echo + 0.5) * ECHO_SPACING_MS / t1) : 0, 0);
  }

  private static double t1Of(long entry) {
    return 200 + T1_STEP_MS * entry;
  }

  /** The T1 of the dictionary's entry with which each voxel correlates most. */
  private static ComplexArray bestMatch(ComplexArray correlations, Shape image) {
    float[] scores = correlations.magnitudes();
    double[] t1 = new double[(int) image.elements()];
    for (int voxel = 0; voxel < t1.length; voxel++) {
      int best = 0;
      for (int entry = 1; entry < ENTRIES; entry++) {
        best = scores[voxel + entry * t1.length] > scores[voxel + best * t1.length] ? entry : best;
      }
      t1[voxel] = t1Of(best);
    }
    return ComplexArray.ofReal(image, t1);
  }
}
