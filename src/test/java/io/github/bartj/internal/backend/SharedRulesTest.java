package io.github.bartj.internal.backend;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.bartj.Backends;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Shape;
import io.github.bartj.bart.Bart;
import io.github.bartj.bart.BartException;
import io.github.bartj.fft.NufftPolicy;
import io.github.bartj.internal.SimdLevel;
import io.github.bartj.internal.bindings.bartj_array;
import io.github.bartj.internal.memory.View;
import io.github.bartj.testing.DirectNufft;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.SymbolLookup;
import java.lang.invoke.MethodHandle;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

/** Rules that both Java and the core must know. */
class SharedRulesTest {
  @Test
  void theCoreTakesTheOversamplingsAndWidthsThatAPolicyTakes() {
    for (double oversampling : new double[] {1.05, 1.1, 4, 4.1}) {
      assertThat(runsOnFinufft("-o" + oversampling))
          .as("oversampling %s", oversampling)
          .isEqualTo(isPolicy(oversampling, 0));
    }
    for (int width : new int[] {1, 2, 16, 17}) {
      assertThat(runsOnFinufft("-w" + width)).as("width %s", width).isEqualTo(isPolicy(2, width));
    }
  }

  private static boolean isPolicy(double oversampling, int width) {
    try {
      return new NufftPolicy(1e-3, oversampling, width).kernelWidth() == width;
    } catch (IllegalArgumentException refused) {
      return false;
    }
  }

  private static boolean runsOnFinufft(String option) {
    Shape matrix = Shape.of(20, 20);
    try (ComplexArray cycles = DirectNufft.randomCycles(matrix, 10, 1);
        ComplexArray image = ComplexArray.random(matrix, 1)) {
      Bart.run("nufft " + option + " {} {} {out}", cycles, image).close();
    } catch (BartException gridderRefused) {
      // The report still tells who was asked.
    }
    return Backends.report().nufft().lastCommand().orElseThrow().fallback().isEmpty();
  }

  @Test
  void theCoreIsBuiltForTheLevelsInJavasOrder() throws IOException {
    String labels =
        Arrays.stream(SimdLevel.values()).map(SimdLevel::label).collect(Collectors.joining(" "));
    assertThat(Files.readAllLines(Path.of("native/backends/backends.cmake")))
        .contains("set(LEVELS " + labels + ")");
  }

  @Test
  void arraysHaveAsManyAxesOnBothSides() {
    assertThat(bartj_array.dims$dimensions()).containsExactly(View.AXES);
  }

  @Test
  void aCallLeavesTheCallersOpenMpSettingsAlone() throws Throwable {
    Libraries.configure();
    int before = (int) openMp("omp_get_max_threads", false).invokeExact();
    openMp("omp_set_num_threads", true).invokeExact(1021);
    openMp("omp_set_max_active_levels", true).invokeExact(3);
    try (ComplexArray matrix = ComplexArray.ones(Shape.of())) {
      LinearAlgebra.THREADED.cholesky(1, View.of(matrix).address());
      assertThat((int) openMp("omp_get_max_threads", false).invokeExact()).isEqualTo(1021);
      assertThat((int) openMp("omp_get_max_active_levels", false).invokeExact()).isEqualTo(3);
    } finally {
      openMp("omp_set_num_threads", true).invokeExact(before);
      openMp("omp_set_max_active_levels", true).invokeExact(1);
    }
  }

  @SuppressWarnings("restricted")
  private static MethodHandle openMp(String name, boolean sets) {
    return Linker.nativeLinker()
        .downcallHandle(
            SymbolLookup.libraryLookup("libgomp.so.1", Arena.global()).findOrThrow(name),
            sets ? FunctionDescriptor.ofVoid(JAVA_INT) : FunctionDescriptor.of(JAVA_INT));
  }
}
