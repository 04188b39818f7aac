import io.github.bartj.array.ArrayMath;
import io.github.bartj.array.Axis;
import io.github.bartj.array.Complex;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Shape;
import io.github.bartj.io.Pictures;
import io.github.bartj.linop.LinearOperator;
import io.github.bartj.linop.OperatorChecks;
import io.github.bartj.linop.Operators;
import io.github.bartj.solve.ConjugateGradient;
import io.github.bartj.tools.Tools;
import java.io.IOException;
import java.nio.file.Path;

/**
 * An encoding that BART has no command for: the subject moves between the shots of a scan. The
 * motion is an operator made of two lambdas, and the SENSE encoding after it stays fused.
 *
 * <p>Arguments: the picture to write, and the matrix size. The picture shows the subject, the
 * reconstruction that ignores the motion, and the one that models it.
 */
public final class CustomEncoding {
  /** How far the subject has moved in each shot, in voxels. */
  private static final int[] SHIFTS = {0, 2, -1, 3};

  public static void main(String[] args) throws IOException {
    Path picture = Path.of(args.length > 0 ? args[0] : "custom-encoding.png");
    int size = args.length > 1 ? Integer.parseInt(args[1]) : 192;

    ComplexArray subject = Tools.phantom().size(size).run();
    ComplexArray coils = Tools.phantom().size(size).sensitivities(8).run();
    ComplexArray maps = ArrayMath.divide(coils, ArrayMath.rss(coils, Axis.COIL));
    Shape shots = subject.shape().with(Axis.TIME, SHIFTS.length);
    ComplexArray lines =
        ComplexArray.generate(
            shots.without(Axis.READ),
            i -> new Complex(i[1] % SHIFTS.length == i[Axis.TIME.index()] ? 1 : 0, 0));

    LinearOperator motion = motion(subject.shape(), shots);
    OperatorChecks.of(motion).require(1e-5);
    LinearOperator sense =
        Operators.multiply(lines)
            .after(Operators.fft(shots.with(Axis.COIL, 8), Axis.spatial()))
            .after(Operators.multiply(maps));

    try (LinearOperator moving = sense.after(motion);
        LinearOperator still = sense.after(Operators.repeat(subject.shape(), shots))) {
      System.out.println(moving.explain());
      ComplexArray kspace = moving.apply(subject);
      ComplexArray ignored = ConjugateGradient.of(still, kspace).solve().estimate();
      ComplexArray modelled = ConjugateGradient.of(moving, kspace).solve().estimate();
      System.out.printf("error ignoring the motion: %.4f%n", ArrayMath.nrmse(subject, ignored));
      System.out.printf("error with the motion: %.4f%n", ArrayMath.nrmse(subject, modelled));

      ComplexArray panels = subject.like(subject.shape().with(Axis.TIME, 3));
      panels.slice(Axis.TIME, 0).copyFrom(subject);
      panels.slice(Axis.TIME, 1).copyFrom(ignored);
      panels.slice(Axis.TIME, 2).copyFrom(modelled);
      Pictures.write(picture, Pictures.magnitude(panels, 0, 0.6));
    }
  }

  /** Shifts the image into each shot. The adjoint shifts each shot back, and adds them up. */
  private static LinearOperator motion(Shape image, Shape shots) {
    return Operators.of(
        image,
        shots,
        (in, out) -> {
          for (int shot = 0; shot < SHIFTS.length; shot++) {
            try (ComplexArray moved = ArrayMath.roll(in, Axis.READ, SHIFTS[shot])) {
              out.slice(Axis.TIME, shot).copyFrom(moved);
            }
          }
        },
        (in, out) -> {
          out.fill(0, 0);
          for (int shot = 0; shot < SHIFTS.length; shot++) {
            try (ComplexArray back =
                ArrayMath.roll(in.slice(Axis.TIME, shot), Axis.READ, -SHIFTS[shot])) {
              ArrayMath.combine(out, 1, out, 1, back);
            }
          }
        });
  }
}
