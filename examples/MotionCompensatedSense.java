import io.github.bartj.array.ArrayMath;
import io.github.bartj.array.Axis;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Shape;
import io.github.bartj.io.Pictures;
import io.github.bartj.linop.LinearOperator;
import io.github.bartj.linop.Operators;
import io.github.bartj.linop.RigidMotion;
import io.github.bartj.mri.SamplingPattern;
import io.github.bartj.solve.ConjugateGradient;
import io.github.bartj.tools.Tools;
import java.io.IOException;
import java.nio.file.Path;

/**
 * Motion-compensated SENSE: the head turns and shifts between the shots of a scan, and a warp
 * before the encoding says how.
 *
 * <p>Arguments: the picture to write, and the matrix size. The picture shows the subject, the
 * reconstruction that ignores the motion, and the one that models it.
 */
public final class MotionCompensatedSense {
  private static final RigidMotion[] POSES = {
    RigidMotion.inPlane(0, 0, 0),
    RigidMotion.inPlane(0.6, -1.3, 0.06),
    RigidMotion.inPlane(-0.4, 2.2, -0.09),
    RigidMotion.inPlane(0.3, 0.7, 0.12)
  };

  public static void main(String[] args) throws IOException {
    Path picture = Path.of(args.length > 0 ? args[0] : "motion-compensated-sense.png");
    int size = args.length > 1 ? Integer.parseInt(args[1]) : 192;

    ComplexArray subject = Tools.phantom().size(size).run();
    ComplexArray coils = Tools.phantom().size(size).sensitivities(8).run();
    ComplexArray maps = ArrayMath.divide(coils, ArrayMath.rss(coils, Axis.COIL));
    Shape shots = subject.shape().with(Axis.TIME, POSES.length);
    ComplexArray lines = SamplingPattern.of(shots.without(Axis.READ)).regular(POSES.length);
    LinearOperator sense =
        Operators.multiply(lines)
            .after(Operators.fft(shots.with(Axis.COIL, 8), Axis.spatial()))
            .after(Operators.multiply(maps));

    try (LinearOperator moving = sense.after(Operators.warp(subject.shape(), Axis.TIME, POSES));
        LinearOperator still = sense.after(Operators.repeat(subject.shape(), shots))) {
      System.out.println(moving.explain());
      ComplexArray noise = ComplexArray.random(moving.outputShape(), 1);
      ComplexArray kspace = ArrayMath.combine(1, moving.apply(subject), 0.002, noise);
      ComplexArray ignored = ConjugateGradient.of(still, kspace).solve().estimate();
      ComplexArray modelled = ConjugateGradient.of(moving, kspace).solve().estimate();
      System.out.printf("error ignoring the motion: %.4f%n", ArrayMath.nrmse(subject, ignored));
      System.out.printf("error with the motion: %.4f%n", ArrayMath.nrmse(subject, modelled));

      ComplexArray panels = subject.like(subject.shape().with(Axis.TIME, 3));
      panels.slice(Axis.TIME, 0).copyFrom(subject);
      panels.slice(Axis.TIME, 1).copyFrom(ignored);
      panels.slice(Axis.TIME, 2).copyFrom(modelled);
      Pictures.write(picture, Pictures.magnitude(panels));
    }
  }
}
