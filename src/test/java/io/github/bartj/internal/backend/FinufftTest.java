package io.github.bartj.internal.backend;

import static io.github.bartj.array.ArrayMath.nrmse;
import static io.github.bartj.linop.Trajectory.Unit.CYCLES_PER_FIELD_OF_VIEW;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.bartj.BackendReport.Library;
import io.github.bartj.Backends;
import io.github.bartj.array.Axis;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Shape;
import io.github.bartj.fft.NufftPolicy;
import io.github.bartj.internal.Settings;
import io.github.bartj.internal.SimdLevel;
import io.github.bartj.internal.memory.LiveBytes;
import io.github.bartj.linop.Nufft;
import io.github.bartj.linop.Trajectory;
import io.github.bartj.testing.DirectNufft;
import io.github.bartj.testing.Levels;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** FINUFFT as an engine of the Java operators. */
class FinufftTest {
  private static final int SAMPLES = 200;

  private final String formerEngine = Settings.NUFFT.get().toString();

  @BeforeEach
  void chooseFinufft() {
    Backends.setNufft("finufft");
  }

  @AfterEach
  void restore() {
    Backends.setNufft(formerEngine);
  }

  /** Random images and their exact transforms. */
  private record Sums(ComplexArray cycles, ComplexArray x, ComplexArray ax, ComplexArray ahax) {
    static Sums of(Shape matrix) {
      ComplexArray cycles = DirectNufft.randomCycles(matrix, SAMPLES, 1);
      ComplexArray x = ComplexArray.random(matrix.with(Axis.COIL, 3), 2);
      ComplexArray ax = DirectNufft.forward(cycles, x);
      return new Sums(cycles, x, ax, DirectNufft.adjoint(cycles, ax, matrix));
    }

    Nufft plan(NufftPolicy policy) {
      return Nufft.of(Trajectory.of(cycles, CYCLES_PER_FIELD_OF_VIEW), x.shape(), policy);
    }

    /** Returns the tolerance that was planned. */
    double assertMet(NufftPolicy policy) {
      try (Nufft nufft = plan(policy)) {
        assertThat(nufft.engine()).isEqualTo("finufft");
        assertThat(List.of(nrmse(ax, nufft.apply(x)), nrmse(ahax, nufft.applyAdjoint(ax))))
            .as("%s on %s", policy, x.shape())
            .allSatisfy(error -> assertThat(error).isLessThan(5 * nufft.tolerance()));
        return nufft.tolerance();
      }
    }
  }

  @ParameterizedTest
  @CsvSource({"64,1,1", "33,1,1", "32,32,1", "31,24,1", "1,17,23", "16,16,16", "15,12,9"})
  void isWithinFiveTimesItsToleranceOfTheSum(int x, int y, int z) {
    Sums sums = Sums.of(Shape.of(x, y, z));
    for (double oversampling : new double[] {1.25, 1.5, 2}) {
      for (double tolerance : new double[] {1e-2, 1e-3, 1e-4, 1e-5}) {
        double floor = oversampling == 1.25 ? 3.1e-5 : 0;
        assertThat(sums.assertMet(NufftPolicy.of(tolerance, oversampling)))
            .isBetween(tolerance, Math.max(tolerance, floor));
      }
    }
  }

  @Test
  void anUnreachableToleranceOrWidthIsPlannedAtTheFloor() {
    Sums sums = Sums.of(Shape.of(128, 96));
    assertThat(sums.assertMet(NufftPolicy.of(1e-12, 2))).isBetween(1e-6, 1e-5);
    assertThat(sums.assertMet(NufftPolicy.of(1e-12, 1.25))).isBetween(1e-5, 1e-4);
    assertThat(sums.assertMet(new NufftPolicy(0.1, 1.25, 16))).isBetween(1e-5, 1e-4);
  }

  @Test
  void eachWiderKernelIsMoreAccurate() {
    Sums sums = Sums.of(Shape.of(24, 24));
    double former = 1;
    for (int width = 2; width <= 6; width++) {
      try (Nufft nufft = sums.plan(new NufftPolicy(0.1, 2, width))) {
        double error = nrmse(sums.ax, nufft.apply(sums.x));
        assertThat(error).isLessThan(former / 3);
        former = error;
      }
    }
  }

  @Test
  void itsFftRunsOnTheChosenLibrary() {
    Sums sums = Sums.of(Shape.of(61));
    Sources.withEachFft(
        () -> {
          long before = gridTransforms();
          sums.assertMet(NufftPolicy.of(1e-4, 2));
          String chosen = Settings.FFT_LIBRARY.get();
          assertThat(gridTransforms()).isGreaterThan(before);
          assertThat(CoreReport.read().lines("kernel").getFirst()).containsExactly(chosen, "128");
          assertThat(Backends.report().nufft().finufftFft()).isEqualTo(chosen);
        });
  }

  @Test
  void aPlanFollowsTheThreadCountAndCountsItsMemory() {
    Sums sums = Sums.of(Shape.of(128, 128));
    long before = LiveBytes.now();
    try (Nufft nufft = sums.plan(NufftPolicy.of(1e-4, 2))) {
      assertThat(LiveBytes.now() - before).isGreaterThan(2 * 256 * 256 * 8);
      for (int threads : new int[] {3, 1, 2}) {
        Levels.with(
            Settings.THREADS,
            threads,
            () -> assertThat(nrmse(sums.ax, nufft.apply(sums.x))).isLessThan(5e-4));
      }
    }
  }

  @Test
  void everyRunGivesTheSameBitsOnManyThreads() {
    Shape matrix = Shape.of(24, 24);
    Trajectory dense =
        Trajectory.of(DirectNufft.randomCycles(matrix, 200_000, 1), CYCLES_PER_FIELD_OF_VIEW);
    ComplexArray samples = ComplexArray.random(dense.samples(), 2);
    Levels.with(
        Settings.THREADS,
        12,
        () -> {
          try (Nufft nufft = Nufft.of(dense, matrix)) {
            float[] first = nufft.applyAdjoint(samples).toFloatArray();
            for (int run = 0; run < 5; run++) {
              assertThat(nufft.applyAdjoint(samples).toFloatArray()).isEqualTo(first);
            }
          }
        });
  }

  @ParameterizedTest
  @CsvSource({"1, 1e-3, finufft", "2, 1e-3, finufft", "3, 1e-3, batched", "1, 1e-6, batched"})
  void autoTakesItForTheFewestCoilsIfItReachesTheTolerance(
      int coils, double tolerance, String engine) {
    Backends.setNufft("auto");
    Shape matrix = Shape.of(64, 64);
    Trajectory trajectory =
        Trajectory.of(DirectNufft.randomCycles(matrix, SAMPLES, 1), CYCLES_PER_FIELD_OF_VIEW);
    try (Nufft nufft =
        Nufft.of(trajectory, matrix.with(Axis.COIL, coils), NufftPolicy.of(tolerance, 2))) {
      assertThat(nufft.engine()).isEqualTo(engine);
    }
  }

  @Test
  void aFolderGivesTheNewestBuildUpToTheLevel(@TempDir Path builds) throws IOException {
    Path installed = Path.of(loaded().path());
    for (String level : List.of("x86-64", "x86-64-v3")) {
      Files.copy(installed, Files.createDirectory(builds.resolve(level)).resolve("libfinufft.so"));
    }
    Path real = builds.toRealPath();
    Sums sums = Sums.of(Shape.of(12, 9));
    for (SimdLevel level : Levels.all()) {
      Runnable check =
          () -> {
            assertThat(Path.of(loaded().path()))
                .hasParentRaw(real.resolve(level.hasFma() ? "x86-64-v3" : "x86-64"));
            sums.assertMet(NufftPolicy.RECONSTRUCTION);
          };
      Levels.at(level, () -> Levels.with(Libraries.FINUFFT_LIBRARY, builds.toString(), check));
    }
  }

  private static Library loaded() {
    return Backends.report().libraries().getLast();
  }

  private static long gridTransforms() {
    return Long.parseLong(CoreReport.read().lines("finufft").getFirst().get(1));
  }
}
