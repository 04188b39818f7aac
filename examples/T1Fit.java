import io.github.bartj.array.ArrayMath;
import io.github.bartj.array.Axis;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.io.ArrayFiles;
import io.github.bartj.io.Pictures;
import io.github.bartj.quant.InversionRecovery;
import io.github.bartj.quant.SignalModel;
import io.github.bartj.quant.VoxelFit;
import java.io.IOException;
import java.nio.file.Path;
import java.util.stream.IntStream;

/**
 * Fits T1 to the magnitudes of a measured inversion recovery of the brain.
 *
 * <p>Arguments: the picture to write, and the folder with IRData.mat and T1Fit.mat from
 * github.com/mathieuboudreau/Gold-Standard-Inversion-Recovery-T1-Mapping. The picture shows that
 * project's fit and this one, from 0 to 2 s.
 */
public final class T1Fit {
  public static void main(String[] args) throws IOException {
    Path picture = Path.of(args.length > 0 ? args[0] : "t1-fit.png");
    Path folder = Path.of(args.length > 1 ? args[1] : "../shared/data/t1");

    ComplexArray images =
        ArrayFiles.read(folder.resolve("IRData.mat")).transpose(Axis.COIL, Axis.ECHO);
    SignalModel model = InversionRecovery.of(0.35, 0.5, 0.65, 0.8, 0.95, 1.1, 1.25, 1.4, 1.7);
    ComplexArray seconds = VoxelFit.of(model, images).run().get("T1");

    ComplexArray mask = ArrayFiles.read(folder.resolve("T1Fit.mat"), "mask");
    ComplexArray published =
        ArrayFiles.read(folder.resolve("T1Fit.mat"), "ll_T1").slice(Axis.COIL, 0);
    ComplexArray t1 = ArrayMath.multiply(ArrayMath.scale(seconds, 1000), mask);
    System.out.printf("median T1 in ms: %.1f%n", median(t1, mask));
    System.out.printf(
        "median difference from the published map in ms: %.1f%n",
        median(ArrayMath.subtract(t1, published), mask));

    ComplexArray panels = t1.like(t1.shape().with(Axis.TIME, 2));
    ArrayMath.multiply(panels.slice(Axis.TIME, 0), published, mask);
    panels.slice(Axis.TIME, 1).copyFrom(t1);
    Pictures.write(picture, Pictures.magnitude(panels, 0, 2000));
  }

  private static double median(ComplexArray array, ComplexArray mask) {
    float[] values = array.magnitudes();
    float[] inside = mask.magnitudes();
    double[] sorted =
        IntStream.range(0, values.length)
            .filter(i -> inside[i] > 0)
            .mapToDouble(i -> values[i])
            .sorted()
            .toArray();
    return sorted[sorted.length / 2];
  }
}
