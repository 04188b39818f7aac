import io.github.bartj.array.ArrayMath;
import io.github.bartj.array.Axis;
import io.github.bartj.array.Complex;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Shape;
import io.github.bartj.grad.Tape;
import io.github.bartj.grad.Variable;
import io.github.bartj.io.ArrayFiles;
import io.github.bartj.io.Pictures;
import java.io.IOException;
import java.nio.file.Path;
import java.util.stream.IntStream;

/**
 * Fits |a + b exp(−TI / T1)| to a measured inversion recovery of the brain, in all voxels at once.
 * The best a and b follow from T1, and the gradient of what they leave unexplained leads to T1.
 *
 * <p>Arguments: the picture to write, and the folder with IRData.mat and T1Fit.mat from
 * github.com/mathieuboudreau/Gold-Standard-Inversion-Recovery-T1-Mapping. The picture shows that
 * project's fit and this one, from 0 to 2 s.
 */
public final class T1Fit {
  private static final double[] INVERSION_MS = {350, 500, 650, 800, 950, 1100, 1250, 1400, 1700};
  private static final double SHORTEST_MS = 50;
  private static final double LONGEST_MS = 5000;
  private static final int HALVINGS = 12;

  public static void main(String[] args) throws IOException {
    Path picture = Path.of(args.length > 0 ? args[0] : "t1-fit.png");
    Path folder = Path.of(args.length > 1 ? args[1] : "../shared/data/t1");

    ComplexArray magnitudes =
        ArrayFiles.read(folder.resolve("IRData.mat")).transpose(Axis.COIL, Axis.ECHO);
    ComplexArray mask = ArrayFiles.read(folder.resolve("T1Fit.mat"), "mask");
    ComplexArray published =
        ArrayFiles.read(folder.resolve("T1Fit.mat"), "ll_T1").slice(Axis.COIL, 0);
    ComplexArray signals = withSigns(magnitudes);
    ComplexArray times = ComplexArray.ofReal(signals.shape().only(Axis.ECHO), INVERSION_MS);

    // The voxels are independent, so each bisects log T1 by the sign of its own gradient.
    Shape unknowns = signals.shape().without(Axis.ECHO);
    ComplexArray logT1 =
        ComplexArray.allocate(unknowns).fill(Math.log(SHORTEST_MS * LONGEST_MS) / 2, 0);
    ComplexArray misfits = ComplexArray.allocate(unknowns);
    double step = Math.log(LONGEST_MS / SHORTEST_MS) / 4;
    for (int i = 0; i < HALVINGS; i++, step /= 2) {
      try (Tape tape = new Tape()) {
        Variable log = tape.variable(logT1);
        Variable misfit = misfit(tape.constant(signals), tape.constant(times), log);
        ComplexArray slope = tape.gradient(misfit.sum(Axis.values()), log);
        ArrayMath.combine(logT1, 1, logT1, -step, ArrayMath.divide(slope, ArrayMath.abs(slope)));
        misfits.copyFrom(misfit.value());
      }
    }
    ComplexArray t1 =
        ComplexArray.generate(
            mask.shape(),
            i -> {
              int best =
                  misfits.get(i[0], i[1], 1).real() < misfits.get(i[0], i[1], 0).real() ? 1 : 0;
              return new Complex(
                  mask.get(i).real() * Math.exp(logT1.get(i[0], i[1], best).real()), 0);
            });
    System.out.printf("median T1 in ms: %.1f%n", medianAboveZero(t1));
    System.out.printf(
        "median difference from the published map in ms: %.1f%n",
        medianAboveZero(ArrayMath.multiply(ArrayMath.subtract(t1, published), mask)));

    ComplexArray panels = t1.like(t1.shape().with(Axis.TIME, 2));
    ArrayMath.multiply(panels.slice(Axis.TIME, 0), published, mask);
    panels.slice(Axis.TIME, 1).copyFrom(t1);
    Pictures.write(picture, Pictures.magnitude(panels, 0, 2000));
  }

  /** The squared residual of the straight line through the signals against exp(−TI / T1). */
  private static Variable misfit(Variable signals, Variable times, Variable logT1) {
    Variable decay = lessMean(times.times(logT1.times(-1).exp().times(-1)).exp());
    Variable y = lessMean(signals);
    Variable b = y.times(decay).sum(Axis.ECHO).dividedBy(decay.times(decay).sum(Axis.ECHO));
    Variable residual = y.minus(b.times(decay));
    return residual.times(residual).sum(Axis.ECHO);
  }

  private static Variable lessMean(Variable x) {
    return x.minus(x.sum(Axis.ECHO).times(1.0 / INVERSION_MS.length));
  }

  /**
   * The signal turns positive just before or just after its least magnitude. Both go along axis 2.
   */
  private static ComplexArray withSigns(ComplexArray magnitudes) {
    float[] values = magnitudes.magnitudes();
    int voxels = values.length / INVERSION_MS.length;
    double[] signed = new double[2 * values.length];
    for (int voxel = 0; voxel < voxels; voxel++) {
      int least = 0;
      for (int echo = 1; echo < INVERSION_MS.length; echo++) {
        least = values[voxel + echo * voxels] < values[voxel + least * voxels] ? echo : least;
      }
      for (int echo = 0; echo < INVERSION_MS.length; echo++) {
        float value = values[voxel + echo * voxels];
        signed[voxel + 2 * echo * voxels] = echo < least ? -value : value;
        signed[voxel + (2 * echo + 1) * voxels] = echo <= least ? -value : value;
      }
    }
    return ComplexArray.ofReal(magnitudes.shape().with(Axis.PHASE2, 2), signed);
  }

  private static double medianAboveZero(ComplexArray array) {
    float[] values = array.magnitudes();
    double[] sorted =
        IntStream.range(0, values.length)
            .mapToDouble(i -> values[i])
            .filter(v -> v > 0)
            .sorted()
            .toArray();
    return sorted[sorted.length / 2];
  }
}
