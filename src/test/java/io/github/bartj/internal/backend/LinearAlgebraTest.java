package io.github.bartj.internal.backend;

import static io.github.bartj.array.ArrayMath.nrmse;
import static io.github.bartj.internal.backend.LinearAlgebra.Form.ADJOINT;
import static io.github.bartj.internal.backend.LinearAlgebra.Form.PLAIN;
import static io.github.bartj.internal.backend.LinearAlgebra.THREADED;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import io.github.bartj.array.ArrayMath;
import io.github.bartj.array.Axis;
import io.github.bartj.array.Complex;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Shape;
import io.github.bartj.bart.Bart;
import io.github.bartj.internal.memory.Raw;
import io.github.bartj.internal.memory.View;
import java.lang.ref.Reference;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LinearAlgebraTest {
  private static final int ROWS = 24;
  private static final double ROUNDING = 1e-5;

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 97, 230, 368, 512})
  void productsAndSingularValuesAgreeWithDoublePrecision(int n) {
    ComplexArray a = ComplexArray.random(Shape.of(ROWS, n), n);
    ComplexArray gram = product(a, adjoint(a));
    int rank = Math.min(ROWS, n);
    Sources.withEachBlas(
        () -> {
          ComplexArray c = ComplexArray.zeros(ROWS, ROWS);
          THREADED.gemm(PLAIN, ADJOINT, ROWS, ROWS, n, 1, at(a), ROWS, at(a), ROWS, 0, at(c), ROWS);
          assertThat(nrmse(gram, c)).isLessThan(ROUNDING);
          THREADED.herk(PLAIN, ROWS, n, 1, at(a), ROWS, 0, at(c.fill(0, 0)), ROWS);
          assertThat(nrmse(lower(gram), c)).isLessThan(ROUNDING);

          ComplexArray copy = a.copy();
          ComplexArray u = ComplexArray.zeros(ROWS, rank);
          ComplexArray values = ComplexArray.zeros(rank);
          ComplexArray vh = ComplexArray.zeros(rank, n);
          THREADED.svd(ROWS, n, at(copy), at(values), at(u), at(vh));
          assertThat(nrmse(a, product(scaled(u, values), vh))).isLessThan(ROUNDING);
          Reference.reachabilityFence(copy);

          try (Bart.Result svd = Bart.run("svd -e {} {out} {out} {out}", a)) {
            ComplexArray weights = svd.output(1).transpose(Axis.READ, Axis.PHASE1);
            assertThat(nrmse(a, product(ArrayMath.multiply(svd.output(0), weights), svd.output(2))))
                .isLessThan(ROUNDING);
          }
        });
  }

  @Test
  void hermitianDecompositionsSatisfyTheirEquations() {
    ComplexArray a = ComplexArray.random(Shape.of(ROWS, 60), 1);
    ComplexArray gram = product(a, adjoint(a));
    Sources.withEachBlas(
        () -> {
          ComplexArray values = ComplexArray.zeros(ROWS);
          ComplexArray work = lower(gram);
          ComplexArray all = ComplexArray.zeros(ROWS, ROWS);
          THREADED.eigenpairs(ROWS, at(work), at(values), at(all));
          assertThat(nrmse(product(gram, all), scaled(all, values))).isLessThan(ROUNDING);
          float largest = Raw.getFloat(at(values) + (ROWS - 1L) * Float.BYTES);

          ComplexArray some = ComplexArray.zeros(ROWS, 3);
          THREADED.largestEigenpairs(ROWS, at(work.copyFrom(gram)), 3, at(values), at(some));
          assertThat(Raw.getFloat(at(values) + 2 * Float.BYTES) / largest)
              .isBetween(0.9999f, 1.0001f);
          assertThat(nrmse(product(gram, some), scaled(some, values))).isLessThan(ROUNDING);

          ComplexArray solution = a.copy();
          THREADED.cholesky(ROWS, at(work.copyFrom(gram)));
          THREADED.solveLower(PLAIN, ROWS, 60, at(work), at(solution));
          THREADED.solveLower(ADJOINT, ROWS, 60, at(work), at(solution));
          Reference.reachabilityFence(work);
          assertThat(nrmse(a, product(gram, solution))).isLessThan(ROUNDING);
        });
  }

  @Test
  void unfitMatricesAreRefusedByEverySource() {
    try (ComplexArray a = ComplexArray.zeros(4, 4);
        ComplexArray values = ComplexArray.zeros(4)) {
      Sources.withEachBlas(
          () -> {
            assertThatIllegalArgumentException()
                .isThrownBy(() -> THREADED.cholesky(4, at(a.fill(-1, 0))))
                .withMessageContaining("not positive definite");
            a.set(new Complex(Double.POSITIVE_INFINITY, 0), 2, 1);
            assertThatIllegalArgumentException()
                .isThrownBy(() -> THREADED.singularValues(4, 4, at(a), at(values)))
                .withMessageContaining("infinity");
          });
    }
  }

  private static long at(ComplexArray array) {
    return View.of(array).address();
  }

  private static ComplexArray adjoint(ComplexArray a) {
    ComplexArray transposed = a.transpose(Axis.READ, Axis.PHASE1);
    return ArrayMath.conjugate(a.like(transposed.shape()), transposed);
  }

  private static ComplexArray lower(ComplexArray a) {
    return ComplexArray.generate(a.shape(), i -> i[0] < i[1] ? new Complex(0, 0) : a.get(i));
  }

  /** Each column times one of the floats that lie in {@code values}. */
  private static ComplexArray scaled(ComplexArray columns, ComplexArray values) {
    float[] floats = values.toFloatArray();
    double[] weights = new double[(int) columns.size(Axis.PHASE1)];
    for (int i = 0; i < weights.length; i++) {
      weights[i] = floats[i];
    }
    return ArrayMath.multiply(columns, ComplexArray.ofReal(Shape.of(1, weights.length), weights));
  }

  private static ComplexArray product(ComplexArray left, ComplexArray right) {
    int m = (int) left.size(Axis.READ);
    int k = (int) left.size(Axis.PHASE1);
    int n = (int) right.size(Axis.PHASE1);
    float[] a = left.toFloatArray();
    float[] b = right.toFloatArray();
    float[] c = new float[2 * m * n];
    for (int at = 0; at < m * n; at++) {
      double real = 0;
      double imaginary = 0;
      for (int j = 0; j < k; j++) {
        int x = 2 * (at % m + j * m);
        int y = 2 * (j + at / m * k);
        real += (double) a[x] * b[y] - (double) a[x + 1] * b[y + 1];
        imaginary += (double) a[x] * b[y + 1] + (double) a[x + 1] * b[y];
      }
      c[2 * at] = (float) real;
      c[2 * at + 1] = (float) imaginary;
    }
    return ComplexArray.of(Shape.of(m, n), c);
  }
}
