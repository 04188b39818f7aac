package io.github.bartj.memory;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.github.bartj.array.ArrayMath;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Shape;
import io.github.bartj.internal.memory.Buffer;
import io.github.bartj.internal.memory.HostAllocator;
import io.github.bartj.io.ArrayFiles;
import io.github.bartj.mri.Fbp;
import io.github.bartj.mri.Pics;
import io.github.bartj.prior.Priors;
import io.github.bartj.testing.Bartj;
import io.github.bartj.testing.ForkedJvm;
import io.github.bartj.testing.Resident;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.function.LongConsumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What the operating system sees, in a JVM whose heap is small and already resident. */
class ResidentMemoryTest {
  @TempDir Path folder;

  private static void runApart(String... arguments) {
    ForkedJvm.of(ResidentMemoryTest.class)
        .option("-Xms48m")
        .option("-Xmx48m")
        .option("-XX:+AlwaysPreTouch")
        .run(arguments)
        .requireSuccess();
  }

  @Test
  void theEstimateOfALargeJobIsWithinATenthOfTheGrowth() {
    runApart("estimates");
  }

  @Test
  void aBackProjectionOfFourTimesTheLimitStaysUnderIt() {
    runApart("limit", folder.toString());
  }

  static void main(String[] arguments) throws IOException {
    if (arguments[0].equals("limit")) {
      backProjectUnderALimit(Path.of(arguments[1]));
      return;
    }
    List<LongConsumer> jobs =
        List.of(ResidentMemoryTest::reconstruct, ResidentMemoryTest::backProject);
    for (LongConsumer job : jobs) {
      job.accept(24); // loads the code
      while (HostAllocator.spareBytes() > 0) {
        Buffer.collectForgotten();
      }
      long estimate = Memory.estimate(() -> job.accept(144)).peakBytes();
      assertThat(estimate).isGreaterThan(400 << 20);
      assertThat(Resident.growth(() -> job.accept(144))).isCloseTo(estimate, withinPercentage(10));
    }
  }

  private static void reconstruct(long size) {
    Shape coils = Shape.of(size, size, size, 6);
    try (ComplexArray kspace = ComplexArray.ones(coils);
        ComplexArray maps = ComplexArray.allocate(coils).fill(0.4, 0);
        ComplexArray pattern = ComplexArray.random(Shape.of(1, size, size), 1)) {
      Pics.of(kspace, maps)
          .pattern(pattern)
          .prior(Priors.wavelet(0.01))
          .iterations(1)
          .run()
          .close();
    }
  }

  private static void backProject(long size) {
    try (ComplexArray projections = ComplexArray.ones(Shape.of(8 * size, 8 * size, 8))) {
      Fbp.of(projections).run().close();
    }
  }

  private static void backProjectUnderALimit(Path folder) throws IOException {
    long limit = 48 << 20;
    Path projections = folder.resolve("projections.cfl");
    try (ComplexArray slices = ComplexArray.random(Shape.of(256, 1, 256), 1);
        ComplexArray all = slices.broadcast(Shape.of(256, 384, 256)).copy()) {
      assertThat(all.nbytes()).isEqualTo(4 * limit);
      ArrayFiles.write(projections, all);
    }
    Bartj.run("fbp", projections, folder.resolve("unlimited")).requireSuccess();
    Memory.setLimit(limit);
    // The first run loads and compiles code, which the limit does not count.
    Bartj.run("fbp", projections, folder.resolve("limited")).requireSuccess();
    while (HostAllocator.spareBytes() > 0) {
      Buffer.collectForgotten();
    }
    assertThat(
            Resident.growth(
                () -> Bartj.run("fbp", projections, folder.resolve("limited")).requireSuccess()))
        .isLessThan(limit);
    Memory.setLimit(1L << 32);
    assertThat(
            ArrayMath.nrmse(
                ArrayFiles.map(folder.resolve("unlimited")),
                ArrayFiles.map(folder.resolve("limited"))))
        .isLessThan(1e-5);
  }
}
