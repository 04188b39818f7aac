package io.github.bartj.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.bartj.array.ArrayMath;
import io.github.bartj.array.Axis;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Shape;
import io.github.bartj.io.ArrayFiles;
import io.github.bartj.mri.Espirit;
import io.github.bartj.mri.Pics;
import io.github.bartj.prior.Priors;
import io.github.bartj.testing.BartExecutable;
import io.github.bartj.testing.Bartj;
import io.github.bartj.testing.Processes.Outcome;
import io.github.bartj.testing.SharedData;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ReconCommandTest {
  @TempDir Path folder;

  @Test
  void theMeasuredBrainIsCloseToItsFullySampledImage() throws IOException {
    ComplexArray coils =
        BartExecutable.output("fft -u -i 7 {} {out}", SharedData.read("brain/full"));
    Path image = folder.resolve("image.npy");
    Outcome outcome = Bartj.run("recon", SharedData.path("brain/und2x2.cfl"), image);
    assertThat(outcome.requireSuccess().out()).contains("ESPIRiT", "l1-wavelet");
    double error =
        ArrayMath.nrmse(ArrayMath.rss(coils, Axis.COIL), ArrayMath.abs(ArrayFiles.read(image)));
    assertThat(error).isLessThan(0.08);
  }

  @Test
  void soIsThatOfTheReadmesProgram() throws IOException {
    ComplexArray coils =
        BartExecutable.output("fft -u -i 7 {} {out}", SharedData.read("brain/full"));
    assertThat(Files.readString(Path.of("README.md")))
        .contains(
            "Espirit.calibrate(kspace)",
            "Pics.of(kspace, maps).prior(Priors.wavelet(0.005)).iterations(100).run()");
    try (ComplexArray kspace = SharedData.read("brain/und2x2");
        ComplexArray maps = Espirit.calibrate(kspace);
        ComplexArray image =
            Pics.of(kspace, maps).prior(Priors.wavelet(0.005)).iterations(100).run()) {
      assertThat(ArrayMath.nrmse(ArrayMath.rss(coils, Axis.COIL), ArrayMath.abs(image)))
          .isLessThan(0.08);
    }
  }

  @Test
  void mistakesAreNamedAndNothingIsWritten() throws IOException {
    Path kspace = folder.resolve("kspace.npy");
    Path image = folder.resolve("image.nii");
    ArrayFiles.write(kspace, ComplexArray.random(Shape.of(1, 16, 4), 1));
    assertThat(Bartj.run("recon", kspace, folder.resolve("image.jpg")).err()).contains(".nii.gz");
    assertThat(Bartj.run("recon", folder.resolve("none"), image).err()).contains("no such file");
    assertThat(Bartj.run("recon", "--matrix", "16", kspace, image).err()).contains("256x256");
    assertThat(Bartj.run("recon", "--skip", "solve", kspace, image).err()).contains("cannot be");
    assertThat(Bartj.run("recon", "--traj", kspace, kspace, image).err()).contains("true unit");
    assertThat(folder.toFile().list()).containsExactly("kspace.npy");
    Bartj.run("convert", kspace, folder.resolve("pair")).requireSuccess();
    assertThat(Bartj.run("recon", folder.resolve("pair"), folder.resolve("pair.hdr")).err())
        .contains("is the input");
  }

  @Test
  void noInputIsReplacedAndNoFolderIsTakenForAName() throws IOException {
    Path kspace = saved("kspace", 1);
    Path other = saved("other", 2);
    byte[] before = Files.readAllBytes(folder.resolve("other.cfl"));
    for (String option : List.of("--maps", "--noise", "--traj")) {
      assertThat(Bartj.run("recon", option, other, kspace, other).err()).contains("is the input");
    }
    assertThat(Bartj.run("fbp", other, other).err()).contains("is the input");
    assertThat(Bartj.run("recon", kspace, folder.resolve(".")).err()).contains("is a folder");
    assertThat(folder.resolve("other.cfl")).hasBinaryContent(before);
    assertThat(folder.toFile().list()).hasSize(4);
  }

  @Test
  void imagesAndSpokesAreNotTakenForCartesianKspace() {
    Path image = folder.resolve("image.npy");
    assertThat(Bartj.run("recon", SharedData.path("t1/IRData.mat"), image).err())
        .contains("real numbers");
    Path spokes = SharedData.path("radial/kspace.cfl");
    assertThat(Bartj.run("recon", spokes, image).err()).contains("--traj");
    assertThat(image).doesNotExist();
    Bartj.run("recon", "--method", "direct", spokes, image).requireSuccess();
  }

  @Test
  void theSummaryNamesTheGivenWeight() throws IOException {
    Outcome outcome =
        Bartj.run(
            "recon",
            "--lambda=0.02",
            "--iterations=2",
            "--maps",
            saved("maps", 2),
            saved("kspace", 1),
            folder.resolve("image"));
    assertThat(outcome.requireSuccess().out()).contains("l1-wavelet 0.02,");
  }

  @Test
  void anEstimateTakesAnyFormatAndWritesNothing() throws IOException {
    Path kspace = saved("kspace.npy", 1);
    Path maps = saved("maps.mat", 2);
    Path images = folder.resolve("images");
    assertThat(
            Bartj.run("estimate", "pics", kspace, maps, folder.resolve("image.nii"))
                .requireSuccess()
                .out())
        .contains("The peak is");
    assertThat(Bartj.run("estimate", "recon", folder, images).err()).contains("not a folder");
    assertThat(Bartj.run("estimate", "recon", "--sweep=lambda=1,2", kspace, images).err())
        .contains("sweep");
    assertThat(folder.toFile().list()).hasSize(2);
  }

  private Path saved(String name, int seed) throws IOException {
    try (ComplexArray array = ComplexArray.random(Shape.of(16, 16, 1, 2), seed)) {
      ArrayFiles.write(folder.resolve(name), array);
    }
    return folder.resolve(name);
  }
}
