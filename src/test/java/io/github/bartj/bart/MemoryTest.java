package io.github.bartj.bart;

import static io.github.bartj.bart.Probes.await;
import static io.github.bartj.bart.Probes.failure;
import static io.github.bartj.bart.Probes.namesIn;
import static io.github.bartj.bart.Probes.status;
import static io.github.bartj.bart.Probes.values;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Shape;
import io.github.bartj.internal.embedded.EmbeddedBart;
import io.github.bartj.internal.memory.HostAllocator;
import io.github.bartj.internal.memory.LiveBytes;
import io.github.bartj.memory.Memory;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(Forked.class)
class MemoryTest {
  @Test
  void tenThousandCommandsLeaveNothingBehind() throws IOException {
    ComplexArray data = ComplexArray.random(Shape.of(16, 8), 1);
    ComplexArray large = ComplexArray.random(Shape.of(160, 160), 2);
    float[] plain = values("fft 3 {} {out}", data);
    long residentKib = 0;
    int descriptors = 0;
    for (int round = 0; round < 1000; round++) {
      for (int i = 0; i < 8; i++) {
        Bart.run("fft -iu 3 {} {out}", data).close();
      }
      // It fails with a copy of its input and an open output.
      failure("circshift 0 999 {} out", large);
      assertThat(values("fft 3 {} {out}", data)).isEqualTo(plain);
      if (round == 300) {
        residentKib = Long.parseLong(status("VmRSS"));
        descriptors = namesIn("/proc/self/fd").size();
      }
    }
    assertThat(Long.parseLong(status("VmRSS")) - residentKib).isLessThan(4 << 10);
    assertThat(namesIn("/proc/self/fd")).hasSize(descriptors);
    assertThat(namesIn(".")).isEmpty();
    assertThat(EmbeddedBart.heapBytes()).isZero();
    assertThat(LiveBytes.now()).isEqualTo(data.nbytes() + large.nbytes());
  }

  @Test
  void largeBlocksAreReusedLimitedAndGivenBack() throws Exception {
    // Below the size of a huge page, so that every fresh page is a fault.
    ComplexArray data = ComplexArray.random(Shape.of(128, 128, 1, 4), 1);
    pageFaults("pics -l1 -r0.01 -i2 {} {} {out}", data);
    long few = pageFaults("pics -l1 -r0.01 -i2 {} {} {out}", data);
    long many = pageFaults("pics -l1 -r0.01 -i42 {} {} {out}", data);
    assertThat((many - few) / 40).as("faults per iteration").isLessThan(data.nbytes() / 4096 / 4);
    assertThat(HostAllocator.spareBytes()).isPositive();

    Memory.setLimit(Memory.liveBytes() + (32 << 20));
    assertThat(failure("ones 2 4096 4096 {out}")).hasMessageContaining("memory limit");
    assertThat(EmbeddedBart.heapBytes()).isZero();

    Memory.setLimit(1L << 40);
    // A process may have only 65530 mappings. These arrays' pages are never touched.
    var arrays =
        Stream.generate(() -> ComplexArray.allocate(Shape.of(128, 128))).limit(20_000).toList();
    assertThat(Files.readAllLines(Path.of("/proc/self/maps"))).hasSizeLessThan(15_000);
    arrays.forEach(ComplexArray::close);
    await("the return of spare blocks", () -> HostAllocator.spareBytes() == 0);
  }

  private static long pageFaults(String line, ComplexArray data) throws IOException {
    long before = pageFaults();
    Bart.run(line, data, data).close();
    return pageFaults() - before;
  }

  private static long pageFaults() throws IOException {
    return Long.parseLong(Files.readString(Path.of("/proc/self/stat")).split(" ", -1)[9]);
  }
}
