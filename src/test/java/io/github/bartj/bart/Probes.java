package io.github.bartj.bart;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import io.github.bartj.array.ComplexArray;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Stream;

/** What the tests of embedded BART ask of a command and of the process. */
final class Probes {
  /** Opens its output, and then works for hours in a loop that allocates nothing. */
  static final String ENDLESS = "phantom -k -s8 -x1024 --BRAIN out";

  private static final Duration PATIENCE = Duration.ofMinutes(1);

  private Probes() {}

  static float[] values(String line, ComplexArray... inputs) {
    try (Bart.Result result = Bart.run(line, inputs)) {
      return result.output().toFloatArray();
    }
  }

  static BartException failure(String line, ComplexArray... inputs) {
    BartException e = catchThrowableOfType(BartException.class, () -> Bart.run(line, inputs));
    assertThat(e).as("the failure of `%s`", line).isNotNull();
    return e;
  }

  /** A reconstruction that uses the FFT, LAPACK, OpenMP and BART's random numbers. */
  static float[] knownResult() {
    try (Bart.Result kspace = Bart.run("phantom -x16 -s2 -k {out}");
        Bart.Result noisy = Bart.run("noise {} {out}", kspace.output());
        Bart.Result maps = Bart.run("ecalib -m1 -k4 -r12 {} {out}", noisy.output())) {
      return values("pics -l1 -r0.01 -i5 {} {} {out}", noisy.output(), maps.output());
    }
  }

  static List<String> namesIn(String folder) {
    try (Stream<Path> files = Files.list(Path.of(folder))) {
      return files.map(file -> file.getFileName().toString()).sorted().toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** A line of /proc/self/status, such as VmRSS, without its name and unit. */
  static String status(String name) throws IOException {
    return Files.readAllLines(Path.of("/proc/self/status")).stream()
        .filter(line -> line.startsWith(name + ":"))
        .map(line -> line.split("\\s+", -1)[1])
        .findFirst()
        .orElseThrow();
  }

  static void await(String what, Callable<Boolean> condition) throws Exception {
    long start = System.nanoTime();
    while (!condition.call()) {
      assertThat(Duration.ofNanos(System.nanoTime() - start)).as(what).isLessThan(PATIENCE);
      Thread.sleep(5);
    }
  }
}
