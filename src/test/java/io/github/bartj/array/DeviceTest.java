package io.github.bartj.array;

import static io.github.bartj.testing.Devices.assertAgrees;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.bartj.fft.Fft;
import io.github.bartj.internal.Settings;
import io.github.bartj.io.ArrayFiles;
import io.github.bartj.memory.MemoryLimitException;
import io.github.bartj.testing.Devices;
import io.github.bartj.testing.Levels;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DeviceTest {
  private static final Shape SHAPE = Shape.of(6, 5, 4);
  private static final ComplexArray HOST = ComplexArray.random(SHAPE, 1);

  @Devices.BesidesHost
  void arraysGoThereAndBackWithOneTransferEach(Device device) {
    ComplexArray view = HOST.flip(Axis.READ).range(Axis.PHASE1, 1, 4);
    long before = device.transfers();
    try (ComplexArray moved = view.to(device);
        ComplexArray again = moved.to(device)) {
      assertThat(again.like(SHAPE).device()).isEqualTo(Device.named(device.toString()));
      assertThat(device.transfers() - before).isEqualTo(1);
      assertThat(again.flip(Axis.PHASE2).toFloatArray())
          .isEqualTo(view.flip(Axis.PHASE2).toFloatArray());
      assertThat(device.transfers() - before).isEqualTo(2);
    }
  }

  @Devices.BesidesHost
  void copyFromCrossesDevicesBetweenAnyViews(Device device) {
    ComplexArray line = HOST.slice(Axis.PHASE1, 2);
    ComplexArray moved = device.allocate(SHAPE).flip(Axis.READ).copyFrom(line);
    ComplexArray back = ComplexArray.zeros(SHAPE).flip(Axis.PHASE2).copyFrom(moved);
    assertThat(back.toFloatArray()).isEqualTo(line.broadcast(SHAPE).toFloatArray());
  }

  @Devices.BesidesHost
  void elementsCannotBeReachedAndDevicesCannotBeMixed(Device device) {
    ComplexArray moved = HOST.to(device);
    for (Runnable access :
        List.<Runnable>of(moved::get, moved::segment, () -> moved.set(new Complex(1, 0)))) {
      assertThatIllegalStateException()
          .isThrownBy(access::run)
          .withMessageContaining("to(Device.cpu())");
    }
    try (Fft fft = Fft.of(SHAPE, Axis.READ)) {
      List<Runnable> mixtures =
          List.of(
              () -> ArrayMath.add(moved, HOST),
              () -> ArrayMath.realDot(HOST, moved),
              () -> fft.execute(HOST, moved));
      for (Runnable mixture : mixtures) {
        assertThatIllegalArgumentException()
            .isThrownBy(mixture::run)
            .withMessageContainingAll("cpu", device.toString());
      }
    }
  }

  @Devices.BesidesHost
  void aValueThatIsNotFiniteIsFoundOnTheDevice(Device device) {
    ComplexArray bad = HOST.copy().set(new Complex(Double.NaN, 0), 4, 2, 3).to(device);
    assertThatIllegalArgumentException()
        .isThrownBy(() -> ArrayMath.requireFinite(bad, "a sample"))
        .withMessageContaining("[4, 2, 3]");
  }

  @Devices.BesidesHost
  void deviceArraysAreWrittenToFiles(Device device, @TempDir Path folder) throws IOException {
    ArrayFiles.write(folder.resolve("a.npy"), HOST.to(device));
    assertThat(ArrayFiles.read(folder.resolve("a.npy")).toFloatArray())
        .isEqualTo(HOST.toFloatArray());
  }

  @Devices.BesidesHost
  void tooMuchMemoryIsAnErrorAndTheNextCallWorks(Device device) {
    assertThatThrownBy(() -> device.allocate(Shape.of(1 << 20, 1 << 20)))
        .isInstanceOf(MemoryLimitException.class)
        .hasMessageContaining("8.00 TiB on " + device);
    for (boolean keep : new boolean[] {false, true}) {
      device.keepFreedMemory(keep);
      assertAgrees(HOST, HOST.to(device), device, 1e-9);
    }
  }

  @Devices.BesidesHost
  void aCallersPointerIsWrappedAndNotFreed(Device device) {
    try (ComplexArray callers = HOST.to(device)) {
      try (ComplexArray wrapped = device.wrap(device.pointer(callers), SHAPE)) {
        device.runAfter(0);
        ArrayMath.scale(wrapped, wrapped, 2);
        device.runBefore(0);
      }
      assertAgrees(ArrayMath.scale(HOST, 2), callers, device, 1e-7);
      assertThatIllegalArgumentException().isThrownBy(() -> device.wrap(0, SHAPE));
      assertThatIllegalArgumentException()
          .isThrownBy(() -> device.pointer(callers.flip(Axis.READ)));
      assertThatIllegalArgumentException().isThrownBy(() -> device.pointer(HOST));
    }
  }

  @Devices.BesidesHost
  void arraysAndPlansPassBetweenThreadsOnDifferentStreams(Device device) {
    try (Fft fft = Fft.of(SHAPE, Axis.spatial()).centred().unitary()) {
      ComplexArray expected = fft.execute(HOST);
      Runnable threads =
          () -> {
            ComplexArray shared = HOST.to(device);
            List<CompletableFuture<ComplexArray>> results =
                IntStream.rangeClosed(1, 8)
                    .mapToObj(
                        n ->
                            CompletableFuture.supplyAsync(
                                () -> fft.execute(ArrayMath.scale(shared, n)),
                                Thread::startVirtualThread))
                    .toList();
            ComplexArray sum = shared.like(SHAPE).fill(0, 0);
            results.forEach(result -> ArrayMath.combine(sum, 1, sum, 1 / 36.0, result.join()));
            assertAgrees(expected, sum, device, 1e-6);
          };
      Levels.with(Settings.CUDA_STREAMS, 3, threads);
    }
  }

  @Test
  void settingsListTheirChoices() {
    for (int count : new int[] {0, 9, -1, 12}) {
      assertThatIllegalArgumentException()
          .isThrownBy(() -> Device.setStreams(count))
          .withMessageContaining("from 1 to 8");
    }
    for (String name : List.of("gpu", "cuda:", "cuda:-1", "cuda:99999999999")) {
      assertThatIllegalArgumentException()
          .isThrownBy(() -> Device.named(name))
          .withMessageContaining("cuda:N");
    }
  }
}
