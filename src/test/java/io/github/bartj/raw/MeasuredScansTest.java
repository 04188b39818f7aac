package io.github.bartj.raw;

import static io.github.bartj.raw.Simulated.correlation;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.github.bartj.array.ArrayMath;
import io.github.bartj.array.Axis;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Shape;
import io.github.bartj.io.ArrayFiles;
import io.github.bartj.io.Geometry;
import io.github.bartj.raw.Recon.Step;
import io.github.bartj.testing.BartExecutable;
import io.github.bartj.testing.Bartj;
import io.github.bartj.testing.SharedData;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Public scans from real scanners, against their published reference values. */
class MeasuredScansTest {
  @TempDir Path folder;

  private static Recon recon(String name) throws IOException {
    return Recon.of(Scan.open(SharedData.path(name)));
  }

  @Test
  void theImageLiesWhereTheScannersOwnDoes() throws IOException {
    Path ours = folder.resolve("image.nii.gz");
    Path scanners = SharedData.path("twix/cart_sol22_scanner.nii");
    Bartj.run("recon", SharedData.path("twix/cart_sol22.dat"), ours).requireSuccess();
    Geometry from = ArrayFiles.find(ours, "").geometry().orElseThrow();
    Geometry to = ArrayFiles.find(scanners, "").geometry().orElseThrow();
    ComplexArray image = ArrayFiles.read(ours);
    ComplexArray resampled =
        ComplexArray.generate(
            image.shape(),
            at -> {
              Geometry.Vector offset = to.position(at[0], at[1], 0).plus(-1, from.origin());
              return image.get(
                  Math.floorMod(Math.round(offset.dot(from.read())), 256),
                  Math.floorMod(Math.round(offset.dot(from.phase())), 256));
            });
    assertThat(to.origin().plus(-1, from.origin()).dot(from.slice())).isCloseTo(0, within(0.01));
    assertThat(correlation(ArrayFiles.read(scanners), resampled)).isGreaterThan(0.9994);
  }

  @Test
  void spokesShowTheSameBottleAsLines() throws IOException {
    Path image = folder.resolve("image");
    Bartj.run(
            "recon",
            "--traj",
            SharedData.path("radial/traj"),
            SharedData.path("radial/kspace"),
            image)
        .requireSuccess();
    assertThat(correlation(recon("twix/cart_sol22.dat").run().image(), ArrayFiles.read(image)))
        .isGreaterThan(0.988);
  }

  @Test
  void theEchoPlanarImageShowsTheGradientEchoScansSlice() throws IOException {
    Path file = SharedData.path("twix/gre.dat");
    ComplexArray kspace = Scan.open(file).kspace();
    assertThat(ArrayMath.nrmse(BartExecutable.output("twixread -A " + file + " {out}"), kspace))
        .isZero();
    ComplexArray coarse =
        Recon.of(Oversampling.remove(kspace, 160).centre(Shape.of(80, 80, 1, 2))).run().image();
    assertThat(correlation(coarse, recon("twix/epi.dat").run().image())).isGreaterThan(0.92);
    assertThat(correlation(coarse, recon("twix/epi.dat").skip(Step.GHOSTS).run().image()))
        .isLessThan(0.7);
  }

  @ParameterizedTest
  @ValueSource(strings = {"mrd/epi_converted.h5", "mrd/epi_converted_default.h5"})
  void aConvertedEchoPlanarScanGivesItsOriginalsImage(String name) throws IOException {
    Recon.Result original = recon("twix/epi.dat").run();
    Recon.Result converted = recon(name).run();
    assertThat(ArrayMath.nrmse(original.image(), converted.image())).isLessThan(1e-5);
    assertThat(converted.geometry().orElseThrow())
        .hasToString(original.geometry().orElseThrow().toString());
  }

  @ParameterizedTest
  @ValueSource(strings = {"radial", "segmented", "bipolar", "epi", "gre"})
  void aPulseqScanAloneMustBePlainLines(String name) throws IOException {
    Path alone = Files.copy(SharedData.path("pulseq/" + name + ".dat"), folder.resolve("scan.dat"));
    String refusal = Bartj.run("recon", alone, folder.resolve("image.npy")).err();
    assertThat(refusal.contains(".seq")).isEqualTo(!name.equals("gre"));
    assertThat(Files.exists(folder.resolve("image.npy"))).isEqualTo(name.equals("gre"));
  }

  @Test
  void conversionKeepsEveryImageAndCalibrationSample() throws IOException {
    Path converted = folder.resolve("kspace.npy");
    Bartj.run("convert", SharedData.path("mrd/siemens_r3.h5"), converted).requireSuccess();
    ComplexArray kspace = ArrayFiles.read(converted);
    assertThat(kspace.shape()).isEqualTo(Shape.of(384, 144, 1, 14));
    assertThat(ArrayMath.realDot(kspace, kspace)).isCloseTo(0.02734633, within(2e-8));
    float[] lines = ArrayMath.rss(kspace, Axis.READ, Axis.COIL).magnitudes();
    assertThat(IntStream.range(0, 144).filter(i -> lines[i] > lines[72])).isEmpty();
    Recon.Result result = recon("mrd/siemens_r3.h5").iterations(5).run();
    assertThat(result.image().shape()).isEqualTo(Shape.of(192, 144));
    assertThat(result.steps()).containsKeys(Step.WHITEN, Step.OVERSAMPLING, Step.CALIBRATE);
  }

  @Test
  void theSpiralMatchesItsAuthorsImage() throws IOException {
    ComplexArray theirs =
        ArrayFiles.read(SharedData.path("mrd/reco_spiralout_clean_slc30.h5"), "images/image_1");
    assertThat(correlation(theirs, recon("mrd/signals_spiralout_clean_slc30.h5").run().image()))
        .isGreaterThan(0.999);
  }

  @Test
  void thePublishedT1FitHasItsMedian() throws IOException {
    Path file = SharedData.path("t1/T1Fit.mat");
    float[] t1 = ArrayFiles.read(file, "ll_T1").slice(Axis.COIL, 0).magnitudes();
    float[] mask = ArrayFiles.read(file, "mask").magnitudes();
    double[] inside =
        IntStream.range(0, mask.length).filter(i -> mask[i] > 0).mapToDouble(i -> t1[i]).toArray();
    Arrays.sort(inside);
    assertThat(inside[inside.length / 2]).isCloseTo(780, within(1.0));
  }
}
