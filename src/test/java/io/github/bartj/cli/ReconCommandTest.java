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
}
