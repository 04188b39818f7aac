package io.github.bartj.raw;

import static io.github.bartj.testing.Fixtures.counting;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.github.bartj.array.ArrayMath;
import io.github.bartj.array.Axis;
import io.github.bartj.array.Complex;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Shape;
import io.github.bartj.io.ArrayFiles;
import io.github.bartj.raw.Scan.Part;
import io.github.bartj.raw.route.Transforms;
import io.github.bartj.testing.BartExecutable;
import io.github.bartj.testing.Bartj;
import io.github.bartj.testing.Fixtures;
import io.github.bartj.testing.Processes;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class MrdTest {
  @TempDir Path folder;

  @Test
  void aThousandChunksLandAboutTheCentreLineWithoutNoiseOrDummies() throws IOException {
    Scan scan = Scan.open(Fixtures.unpack("lines.h5", folder));
    ComplexArray expected =
        ComplexArray.generate(
            Shape.of(8, 16, 1, 2).with(Axis.TIME, 100),
            at -> at[1] >= 5 && at[1] < 15 ? new Complex(at[1] - 4, at[10]) : new Complex(0, 0));
    assertThat(scan.kspace().toFloatArray()).isEqualTo(expected.toFloatArray());
    assertThat(scan.select(Axis.TIME, 41).kspace().toFloatArray())
        .isEqualTo(expected.slice(Axis.TIME, 41).toFloatArray());
    assertThat(scan.read(Part.NOISE).orElseThrow().magnitudes()).hasSize(8).containsOnly(7);
    assertThat(scan.describe())
        .doesNotContainKey("field")
        .containsEntry("readouts", "1000 image, 1 noise, 1 unused (1 dummy)");
  }

  @Test
  void obliqueInterleavedSlicesPutTheirMarkerAtThePatientsCoordinates() throws IOException {
    Path scan = Fixtures.unpack("oblique.h5", folder);
    Path image = folder.resolve("image.nii");
    double[] marker = {30.1223, -49.6842, 63.5772};
    Bartj.run("recon", scan, image).requireSuccess();
    assertThat(ArrayFiles.find(image, "").shape()).isEqualTo(Shape.of(16, 12, 3));
    assertThat(Markers.brightest(image)).containsExactly(marker, within(0.01));
    Bartj.run("recon", "--slice", 2, "--matrix", "9x24", scan, image).requireSuccess();
    assertThat(Markers.brightest(image)).containsExactly(marker, within(0.01));
  }

  @Test
  void theUnitOfAStoredTrajectoryIsFound() throws IOException {
    Scan scan = Scan.open(Fixtures.unpack("spokes.h5", folder));
    assertThat(scan.describe()).containsEntry("trajectory", "stored in cycles per voxel");
    ComplexArray blob =
        ComplexArray.generate(
            Shape.of(32, 32),
            at -> {
              double distance = Math.hypot(at[0] - 19, at[1] - 14);
              return new Complex(
                  32 * Math.PI / 80 * Math.exp(-Math.pow(Math.PI * distance, 2) / 80), 0);
            });
    assertThat(ArrayMath.nrmse(blob, Recon.of(scan).run().image())).isLessThan(0.03);
  }

  @ParameterizedTest
  @CsvSource({"multicoil.h5, 3", "singlecoil.h5, 1"})
  void fastMriIsKnownByItsContent(String name, int coils) throws IOException {
    Path file = Files.move(Fixtures.unpack(name, folder), folder.resolve("scan.mrd"));
    Scan scan = Scan.open(file);
    ComplexArray expected = counting(Shape.of(16, 7, 1, coils).with(Axis.SLICE, 2));
    assertThat(scan.describe()).containsEntry("format", "fastMRI");
    assertThat(ArrayMath.nrmse(expected, scan.kspace())).isZero();
    assertThat(ArrayMath.nrmse(expected.slice(Axis.SLICE, 1), scan.select(Axis.SLICE, 1).kspace()))
        .isZero();
    ComplexArray image = ArrayMath.rss(Transforms.toImage(expected, Axis.spatial()), Axis.COIL);
    Shape cropped = Shape.of(8, 6).with(Axis.SLICE, 2);
    assertThat(Simulated.error(image.centre(cropped), Recon.of(scan).run().image()))
        .isLessThan(1e-5);
  }

  @ParameterizedTest
  @ValueSource(strings = {"oblique.h5", "multicoil.h5"})
  void thePatientsNameGoesNowhere(String name) throws IOException {
    Path scan = Fixtures.unpack(name, folder);
    Path image = folder.resolve("image.nii");
    String text = Bartj.run("info", scan).out() + Bartj.run("recon", scan, image).out();
    assertThat(text + Files.readString(image, StandardCharsets.ISO_8859_1))
        .doesNotContain("Secret");
    String broken =
        Files.readString(scan, StandardCharsets.ISO_8859_1).replace(">Secret", "><Secre");
    Files.writeString(scan, broken, StandardCharsets.ISO_8859_1);
    assertThat(Bartj.run("info", scan).err()).contains("XML header").doesNotContain("Secre");
  }

  @ParameterizedTest
  @CsvSource({
    "-m 64 -c 1 -n 0, inverse FFT, 0.0001",
    "-m 64 -c 4 -n 0 -C, singular covariance, 0.0001",
    "-m 64 -c 8 -n 0.01 -C -k, 128 noise samples, 0.1",
    "-m 64 -c 8 -n 0.01 -a 2, mean of 2 frames, 0.1",
    "-m 128 -c 8 -a 4, mean of 4 frames, 0.3",
    "-m 64 -c 16 -n 0.01 -a 3 -w 20 -C, 16 to 12 coils, 0.1"
  })
  void theReferenceToolsFilesGiveTheirPhantom(String options, String step, double tolerance)
      throws IOException {
    Path tool = BartExecutable.cache().resolve("ismrmrd-tools/generate");
    assumeTrue(Files.isExecutable(tool), "scripts/test could not download ismrmrd-tools");
    Path file = folder.resolve("phantom.h5");
    List<String> command = new ArrayList<>(List.of(tool.toString(), "-o", file.toString()));
    command.addAll(List.of(options.split(" ")));
    Processes.run(new ProcessBuilder(command)).requireSuccess();
    Recon.Result result = Recon.of(Scan.open(file)).run();
    assertThat(result.summary()).contains(step);
    ComplexArray shading = ArrayMath.rss(ArrayFiles.read(file, "dataset/csm"), Axis.PHASE2);
    ComplexArray phantom = ArrayMath.multiply(ArrayFiles.read(file, "dataset/phantom"), shading);
    assertThat(Simulated.error(phantom.broadcast(result.image().shape()), result.image()))
        .isLessThan(tolerance);
  }
}
