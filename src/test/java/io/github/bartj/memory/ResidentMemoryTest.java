package io.github.bartj.memory;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.github.bartj.array.ArrayMath;
import io.github.bartj.array.Axis;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Shape;
import io.github.bartj.bart.Bart;
import io.github.bartj.bart.BartException;
import io.github.bartj.io.ArrayFiles;
import io.github.bartj.mri.Fbp;
import io.github.bartj.mri.Pics;
import io.github.bartj.prior.Priors;
import io.github.bartj.testing.Bartj;
import io.github.bartj.testing.Resident;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.LongConsumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What the operating system sees, in a JVM whose own memory is already resident. */
class ResidentMemoryTest {
  @TempDir Path folder;

  private void runApart(String job) {
    Resident.steadyJvm(ResidentMemoryTest.class).directory(folder).run(job).requireSuccess();
  }

  @Test
  void theEstimateOfALargeJobIsWithinATenthOfTheGrowth() {
    runApart("estimates");
  }

  @Test
  void aBackProjectionOfFourTimesTheLimitStaysUnderIt() {
    runApart("projections");
  }

  @Test
  void solversThatPassOverAWholeFileStayUnderTheLimit() {
    runApart("solvers");
  }

  @Test
  void aCommandThatOverrunsItsStackGivesItBack() {
    runApart("stack");
  }

  static void main(String[] arguments) throws IOException {
    switch (arguments[0]) {
      case "estimates" -> compareEstimates();
      case "projections" -> backProjectUnderALimit();
      case "solvers" -> solveUnderALimit();
      default -> overrunTheStack();
    }
  }

  private static void run(String line) {
    Bartj.run((Object[]) line.split(" ", -1)).requireSuccess();
  }

  private static void compareEstimates() {
    List<LongConsumer> jobs =
        List.of(ResidentMemoryTest::reconstruct, ResidentMemoryTest::backProject);
    for (LongConsumer job : jobs) {
      job.accept(24); // loads the code
      long estimate = Memory.estimate(() -> job.accept(64)).peakBytes();
      assertThat(estimate).isGreaterThan(60 << 20);
      assertThat(Resident.growth(() -> job.accept(64))).isCloseTo(estimate, withinPercentage(10));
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

  /** Writes random values that repeat along the axes that the first shape lacks. */
  private static long write(String name, Shape random, Shape whole) throws IOException {
    try (ComplexArray part = ComplexArray.random(random, 1)) {
      ArrayFiles.write(Path.of(name), part.broadcast(whole));
      return whole.elements() * 8;
    }
  }

  private static void backProjectUnderALimit() throws IOException {
    long limit = write("projections", Shape.of(128, 1, 256), Shape.of(128, 256, 256)) / 4;
    write("few", Shape.of(128, 1, 16), Shape.of(128, 256, 16));
    run("fbp projections unlimited");
    Memory.setLimit(limit);
    run("fbp few limited"); // loads the code
    assertThat(Resident.growth(() -> run("fbp projections limited"))).isLessThan(limit);
    Memory.setLimit(1L << 32);
    assertThat(
            ArrayMath.nrmse(
                ArrayFiles.map(Path.of("unlimited")), ArrayFiles.map(Path.of("limited"))))
        .isLessThan(1e-5);
  }

  private static void solveUnderALimit() throws IOException {
    Shape frame = Shape.of(64, 64, 1, 64);
    long limit = write("large", frame, frame.with(Axis.TIME, 48)) / 3;
    write("small", frame, frame.with(Axis.TIME, 2));
    write("maps", frame, frame);
    run("traj -r -x64 -y64 wide");
    run("scale 0.1 wide spokes");
    Memory.setLimit(limit);
    for (String line : List.of("pics -i1 %s maps o", "pics -i1 -e -R L:3:3:0.01 %s maps o")) {
      run(line.formatted("small"));
      assertThat(Resident.growth(() -> run(line.formatted("large")))).as(line).isLessThan(limit);
    }
    for (String name : List.of("small", "large")) {
      Path header = Path.of(name + ".hdr");
      Files.writeString(header, Files.readString(header).replace("64 64 1 64", "1 64 64 64"));
    }
    run("nufft -a spokes small o");
    assertThat(Resident.growth(() -> run("nufft -a spokes large o"))).isLessThan(limit);
    run("convert large copy.npy");
    Memory.setLimit(1L << 32);
    run("nufft -a spokes copy.npy unlimited");
    assertThat(Files.mismatch(Path.of("o.cfl"), Path.of("unlimited.cfl"))).isEqualTo(-1);
  }

  private static void overrunTheStack() {
    ComplexArray kspace = ComplexArray.random(Shape.of(32, 3, 1, 2), 1);
    Bart.run("pics -i1 {} {} {out}", kspace, kspace).close();
    Resident.growth(() -> {}); // makes the JVM's own memory resident
    long before = Resident.now();
    long peak =
        Resident.growth(
            () ->
                assertThatThrownBy(() -> Bart.run("pics -l1 -r0.01 {} {} {out}", kspace, kspace))
                    .isInstanceOf(BartException.class));
    assertThat(peak).isGreaterThan(400 << 20);
    assertThat(Resident.now() - before).isLessThan(peak / 4);
  }
}
