package io.github.bartj;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.OperatingSystemMXBean;
import com.sun.management.ThreadMXBean;
import io.github.bartj.array.ArrayMath;
import io.github.bartj.array.Axis;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Shape;
import io.github.bartj.bart.Bart;
import io.github.bartj.fft.Fft;
import io.github.bartj.internal.backend.Sources;
import io.github.bartj.testing.DirectNufft;
import io.github.bartj.testing.ForkedJvm;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.FutureTask;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** One count governs every pool, and threads may share the libraries. */
class ThreadCountTest {
  /** The programs below assert for themselves, as each needs a process that has no workers yet. */
  private static void assertPasses(Class<?> program, int threads) {
    // Compiling in the foreground keeps the compiler's time out of the comparison with the clock.
    ForkedJvm.of(program)
        .option("-Xbatch")
        .option("-XX:TieredStopAtLevel=1")
        .env("BARTJ_NUM_THREADS", Integer.toString(threads))
        .run()
        .requireSuccess();
  }

  @Test
  void withOneThreadTheProcessorTimeStaysNearTheClock() {
    assertPasses(OneThread.class, 4);
  }

  @Test
  void smallTransformsWakeNoThreadAndAllocateNothing() {
    assertPasses(SmallTransforms.class, 4);
  }

  @Test
  void concurrentCallersGetTheSerialResults() {
    assertPasses(EightCallers.class, 1);
  }

  static final class OneThread {
    private OneThread() {}

    static void main() throws Exception {
      Thread setter = Thread.ofVirtual().start(() -> Backends.setNumThreads(1));
      setter.join();
      ComplexArray kspace = Bart.run("phantom -x64 -s4 -k {out}").output();
      ComplexArray volume = ComplexArray.random(Shape.of(64, 64, 64), 1);
      ComplexArray spokes = Bart.run("traj -r -x64 -y101 {out}").output();
      var system = (OperatingSystemMXBean) ManagementFactory.getOperatingSystemMXBean();
      long start = System.nanoTime();
      long used = -system.getProcessCpuTime();
      for (String blas : List.of("mkl", "openblas")) {
        Backends.setBlasLibrary(blas);
        ComplexArray maps = Bart.run("ecalib -m1 {} {out}", kspace).output();
        Bart.run("pics -l1 -r0.01 -i20 {} {} {out}", kspace, maps).close();
      }
      Bart.run("nufft {} {} {out}", spokes, kspace).close();
      ArrayMath.norm(Fft.of(volume.shape(), Axis.spatial()).execute(volume));
      used += system.getProcessCpuTime();
      assertThat((double) used).isLessThan(1.15 * (System.nanoTime() - start) + 2e7);
      assertThat(computingThreads()).containsExactly("bart", "java");

      Backends.setNumThreads(3);
      Bart.run("nufft {} {} {out}", spokes, ComplexArray.random(Shape.of(64, 64, 1, 16), 1));
      assertThat(computingThreads()).filteredOn("bart"::equals).hasSize(3);
      assertThat(Files.readString(Path.of("/proc/self/maps")))
          .doesNotContainPattern("libi?omp|env/lib/libgomp");
    }
  }

  static final class SmallTransforms {
    private SmallTransforms() {}

    static void main() throws IOException {
      ComplexArray in = ComplexArray.random(Shape.of(200), 1);
      ComplexArray out = in.like(in.shape());
      var threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
      Sources.withEachFft(
          () -> {
            Fft plan = Fft.of(in.shape(), Axis.READ);
            long allocated = 0;
            for (int round = 0; round < 2; round++) {
              allocated = -threads.getCurrentThreadAllocatedBytes();
              for (int i = 0; i < 20_000; i++) {
                plan.execute(in, out);
              }
              allocated += threads.getCurrentThreadAllocatedBytes();
            }
            assertThat(allocated).isLessThan(20_000);
          });
      assertThat(computingThreads()).containsExactly("java");
    }
  }

  static final class EightCallers {
    private EightCallers() {}

    static void main() throws Exception {
      List<List<ComplexArray>> serial =
          IntStream.range(0, 8).mapToObj(EightCallers::compute).toList();
      Backends.setNumThreads(128);
      List<FutureTask<List<ComplexArray>>> callers = new ArrayList<>();
      for (int i = 0; i < serial.size(); i++) {
        int seed = i;
        callers.add(new FutureTask<>(() -> compute(seed)));
        (i % 2 == 0 ? Thread.ofVirtual() : Thread.ofPlatform()).start(callers.getLast());
      }
      for (int i = 0; i < serial.size(); i++) {
        List<ComplexArray> expected = serial.get(i);
        List<ComplexArray> actual = callers.get(i).get();
        assertThat(actual.get(0).toFloatArray()).isEqualTo(expected.get(0).toFloatArray());
        // FINUFFT's rounding, which is about 1e-4 at this size, depends on the thread count.
        assertThat(ArrayMath.nrmse(expected.get(1), actual.get(1))).isLessThan(1e-4);
        assertThat(ArrayMath.nrmse(expected.get(2), actual.get(2))).isLessThan(1e-6);
      }
    }

    private static List<ComplexArray> compute(int seed) {
      Shape matrix = Shape.of(120 + seed, 150);
      ComplexArray images = ComplexArray.random(matrix.with(Axis.COIL, 4), seed);
      ComplexArray cycles = DirectNufft.randomCycles(matrix, 500, seed);
      ComplexArray spectrum = images.like(images.shape());
      for (int plans = 0; plans < 4; plans++) {
        try (Fft plan = Fft.of(images.shape(), Axis.spatial()).centred().unitary()) {
          plan.execute(images, spectrum);
        }
      }
      ComplexArray square = ComplexArray.random(Shape.of(20, 20), seed);
      return List.of(
          spectrum,
          Bart.run("nufft {} {} {out}", cycles, images).output(),
          Bart.run("svd {} {out} {out} {out}", square).output(1));
    }
  }

  /** The names of the threads that can compute. OpenMP's workers bear their master's name. */
  private static List<String> computingThreads() throws IOException {
    List<String> names = new ArrayList<>();
    String launcher = Long.toString(ProcessHandle.current().pid());
    try (Stream<Path> threads = Files.list(Path.of("/proc/self/task"))) {
      for (Path thread : threads.filter(path -> !path.endsWith(launcher)).toList()) {
        try {
          names.add(Files.readString(thread.resolve("comm")).strip());
        } catch (NoSuchFileException ended) {
          // The JVM's own threads come and go.
        }
      }
    }
    return names.stream()
        .filter(Pattern.compile("java|bart|bartj-worker.*").asMatchPredicate())
        .sorted()
        .toList();
  }
}
