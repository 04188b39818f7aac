package io.github.bartj.internal.backend;

import static io.github.bartj.internal.backend.LinearAlgebra.THREADED;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.github.bartj.Backends;
import io.github.bartj.array.ArrayMath;
import io.github.bartj.array.Axis;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Shape;
import io.github.bartj.bart.Bart;
import io.github.bartj.internal.backend.LinearAlgebra.Form;
import io.github.bartj.internal.memory.Buffer;
import io.github.bartj.internal.memory.Raw;
import io.github.bartj.internal.memory.View;
import io.github.bartj.internal.memory.Viewed;
import io.github.bartj.testing.BartExecutable;
import io.github.bartj.testing.ForkedJvm;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.invoke.MethodHandle;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;

/** Debian's OpenBLAS reads up to a column past a matrix. Here the page after each is forbidden. */
class SystemOpenBlasTest {
  private static final int PAGE = 4096;

  @Test
  void nothingIsReadPastAnArrayAndTheResultsAreThoseOfTheReferenceLapack() {
    Path libraries =
        BartExecutable.cache().resolve("libopenblas0-pthread/usr/lib/x86_64-linux-gnu");
    assumeTrue(
        Files.isDirectory(libraries), "Debian's OpenBLAS is missing: scripts/test unpacks it");
    ForkedJvm.of(SystemOpenBlasTest.class)
        .env("LD_LIBRARY_PATH", libraries.toString())
        .env("BARTJ_LIBRARY_PATH", libraries.resolve("openblas-pthread").toString())
        .withoutEnv("BARTJ_BLAS_LIBRARY")
        .option("-XX:ErrorFile=/dev/null")
        .run()
        .requireSuccess();
  }

  static void main() {
    assertThat(Backends.report().routines()).containsEntry("cheev", "openblas");
    for (int n : List.of(3, 7, 35, 70)) {
      compare(() -> eigenvalues(n));
      compare(() -> solution(n));
      for (int m : List.of(2, 6, 71)) {
        compare(() -> singularValues(m, n));
        compare(() -> Bart.run("svd -e {} {out} {out} {out}", fenced(m, n)).output(1));
      }
    }
    // Its matrix of 288 x 288 fills whole pages of a pooled block, at an offset that changes.
    ComplexArray kspace = Bart.run("phantom -x16 -s8 -k {out}").output();
    for (int round = 0; round < 4; round++) {
      compare(
          () -> ArrayMath.rss(Bart.run("ecalib -m1 -r10 {} {out}", kspace).output(), Axis.COIL));
    }
  }

  private static void compare(Supplier<ComplexArray> job) {
    Backends.setBlasLibrary("openblas");
    ComplexArray found = job.get();
    Backends.setBlasLibrary("builtin");
    assertThat(ArrayMath.nrmse(job.get(), found)).isLessThan(1e-4);
  }

  private static ComplexArray eigenvalues(int n) {
    ComplexArray matrix = fenced(n, n);
    ComplexArray original = matrix.copy();
    long values = address(fenced(n, 1));
    THREADED.eigenpairsAsBart(n, address(matrix), values);
    assertThat(ArrayMath.nrmse(original, matrix)).as("the vectors come back").isGreaterThan(0.5);
    return reals(values, n);
  }

  private static ComplexArray singularValues(int m, int n) {
    int rank = Math.min(m, n);
    long values = address(fenced(rank, 1));
    ComplexArray vectors = fenced(rank, n);
    THREADED.svd(m, n, address(fenced(m, n)), values, address(fenced(m, rank)), address(vectors));
    assertThat(Math.pow(ArrayMath.norm(vectors), 2) / rank).isBetween(0.999, 1.001);
    return reals(values, rank);
  }

  private static ComplexArray solution(int n) {
    long matrix = address(fenced(n, n));
    for (int i = 0; i < n; i++) {
      Raw.setComplex(matrix + LinearAlgebra.bytes(n + 1, i), 10f * n, 0);
    }
    ComplexArray right = fenced(n, 1);
    THREADED.cholesky(n, matrix);
    THREADED.solveLower(Form.PLAIN, n, 1, matrix, address(right));
    return right;
  }

  private static ComplexArray reals(long address, int count) {
    double[] values = new double[count];
    Arrays.setAll(values, i -> Raw.getFloat(address + (long) i * Float.BYTES));
    return ComplexArray.ofReal(Shape.of(count), values);
  }

  private static long address(ComplexArray array) {
    return View.of(array).address();
  }

  /** A random matrix that ends where an inaccessible page begins, and is never freed. */
  @SuppressWarnings("restricted")
  private static ComplexArray fenced(int rows, int columns) {
    long bytes = LinearAlgebra.bytes(rows, columns);
    long pages = Math.ceilDiv(bytes, PAGE);
    long fence = Arena.global().allocate((pages + 1) * PAGE, PAGE).address() + pages * PAGE;
    Linker linker = Linker.nativeLinker();
    MethodHandle protect =
        linker.downcallHandle(
            linker.defaultLookup().findOrThrow("mprotect"),
            FunctionDescriptor.of(JAVA_INT, JAVA_LONG, JAVA_LONG, JAVA_INT));
    try {
      assertThat((int) protect.invokeExact(fence, (long) PAGE, 0)).isZero();
    } catch (Throwable e) {
      throw new AssertionError(e);
    }
    Shape shape = Shape.of(rows, columns);
    View view = View.packed(Buffer.borrow(fence - bytes, bytes, () -> {}), shape.sizes());
    return Viewed.array(ComplexArray.class, view, true).copyFrom(ComplexArray.random(shape, 1));
  }
}
