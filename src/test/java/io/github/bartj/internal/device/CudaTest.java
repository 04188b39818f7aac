package io.github.bartj.internal.device;

import static io.github.bartj.testing.Devices.assertAgrees;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.github.bartj.array.ArrayMath;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Device;
import io.github.bartj.array.Shape;
import io.github.bartj.bart.Bart;
import io.github.bartj.bart.BartException;
import io.github.bartj.cli.Router;
import io.github.bartj.internal.Settings;
import io.github.bartj.internal.backend.CommandCore;
import io.github.bartj.mri.Pics;
import io.github.bartj.testing.Devices;
import io.github.bartj.testing.Levels;
import io.github.bartj.testing.Scan;
import java.nio.file.Files;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag(Devices.TAG)
class CudaTest {
  private static final Scan SCAN = Scan.of(Shape.of(16, 18));

  private static Device gpu() {
    assumeTrue(Devices.gpu().isPresent(), "there is no GPU");
    return Devices.gpu().orElseThrow();
  }

  @Test
  void everyWayToAskForAMissingGpuIsAClearErrorAndTheNextCallWorks() {
    assumeTrue(Devices.gpu().isEmpty(), "there is a GPU");
    Pics pics = Pics.of(SCAN.kspace(), SCAN.maps()).iterations(2);
    List<Runnable> requests =
        List.of(
            () -> Device.cuda(0),
            () -> Levels.with(Settings.DEVICE, "cuda", pics::run),
            () -> Router.create().run("pics -g {} {} {out}", SCAN.kspace(), SCAN.maps()),
            () -> Bart.run("nlinv -g {} {out}", SCAN.kspace()));
    String cause =
        Files.exists(Cuda.file())
            ? "(?i).*(driver|device|CUDA 13).*"
            : ".*scripts/build-cuda in a checkout.*";
    for (Runnable request : requests) {
      assertThatIllegalStateException()
          .isThrownBy(request::run)
          .withMessageStartingWith("cannot use cuda:0: ")
          .withMessageMatching(cause);
      assertThat(ArrayMath.norm(pics.run())).isPositive();
    }
  }

  @Test
  void onlyTheGpuOptionSendsACommandToTheCudaCore() {
    for (String line : List.of("phantom -g 3 out", "pics -- -g a b", "-l 8 traj -g out", "-g")) {
      assertThat(GpuCommands.coreFor(List.of(line.split(" ")))).as(line).isSameAs(CommandCore.HOST);
    }
    assertThat(GpuCommands.on("cuda:1", List.of("moba", "-L"))).containsExactly("moba", "-g", "-L");
    assertThat(GpuCommands.on("cuda", List.of("phantom"))).containsExactly("phantom");
    assertThat(GpuCommands.on("reference", List.of("moba"))).containsExactly("moba");
  }

  @Test
  void bartsOwnGpuCodeEqualsItsHostCodeAlsoAfterAFailure() {
    Device gpu = gpu();
    ComplexArray kspace = SCAN.kspace().to(gpu);
    for (String line :
        List.of("pics -S -l1 -r0.01 -i5 {} {} {out}", "pics -S -R T:3:0:0.01 -i9 {} {} {out}")) {
      assertThatThrownBy(
              () -> Bart.run(line, kspace, gpu.allocate(Shape.of(5, 7, 1, 3)).fill(1, 0)))
          .isInstanceOf(BartException.class);
      assertAgrees(
          Bart.run(line, SCAN.kspace(), SCAN.maps()).output(),
          Bart.run(line, kspace, SCAN.maps().to(gpu)).output(),
          gpu,
          1e-4);
    }
  }

  @Test
  void aGpuRefusesHostPointersAndASecondGpu() {
    Device gpu = gpu();
    assertThatIllegalArgumentException()
        .isThrownBy(() -> gpu.wrap(SCAN.maps().segment().address(), SCAN.maps().shape()))
        .withMessageContaining("not this GPU's memory");
    String other = gpu.toString().equals("cuda:0") ? "cuda:1" : "cuda:0";
    assertThatIllegalStateException()
        .isThrownBy(() -> Device.named(other))
        .withMessageStartingWith("cannot use " + other + ": ");
    assertAgrees(SCAN.maps(), SCAN.maps().to(gpu), gpu, 1e-9);
  }
}
