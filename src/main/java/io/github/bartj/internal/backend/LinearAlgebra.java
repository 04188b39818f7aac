package io.github.bartj.internal.backend;

import io.github.bartj.internal.bindings.bartj_h;
import io.github.bartj.internal.memory.Ledger;
import io.github.bartj.internal.memory.View;
import io.github.bartj.internal.parallel.SideBySide;

/**
 * BLAS and LAPACK, from the libraries that BART uses, on column-major complex matrices in host
 * memory that the caller holds. A matrix without a leading dimension is dense. Of a Hermitian
 * matrix only the lower triangle is read or written. A matrix that is not finite, or on which a
 * decomposition fails, gives an {@link IllegalArgumentException}.
 */
public enum LinearAlgebra {
  /** Uses the thread count, where the problem is large enough. */
  THREADED(1),
  /** Uses the calling thread alone, for the workers of a parallel loop. */
  ALONE(0);

  /** How a matrix enters a product. */
  public enum Form {
    PLAIN('N'),
    TRANSPOSED('T'),
    ADJOINT('C');

    private final byte letter;

    Form(char letter) {
      this.letter = (byte) letter;
    }
  }

  private final int threaded;

  LinearAlgebra(int threaded) {
    this.threaded = threaded;
  }

  /** The size of a dense matrix, which is also the offset of the column after it. */
  public static long bytes(int rows, int columns) {
    return (long) rows * columns * View.ELEMENT;
  }

  /** C = alpha A B + beta C, where A in its form is m by k, and B in its form is k by n. */
  public void gemm(
      Form formA,
      Form formB,
      int m,
      int n,
      int k,
      float alpha,
      long a,
      int lda,
      long b,
      int ldb,
      float beta,
      long c,
      int ldc) {
    requireRows(formA == Form.PLAIN ? m : k, lda);
    requireRows(formB == Form.PLAIN ? k : n, ldb);
    requireRows(m, ldc);
    if (Ledger.skipsWork()) {
      return;
    }
    Scratch scratch = Scratch.get();
    scratch.check(
        bartj_h.bartj_gemm(
            formA.letter,
            formB.letter,
            m,
            n,
            k,
            alpha,
            a,
            lda,
            b,
            ldb,
            beta,
            c,
            ldc,
            threaded(),
            scratch.error));
  }

  /** C = alpha A A^H + beta C, where A in its form, plain or adjoint, is n by k. */
  public void herk(
      Form form, int n, int k, float alpha, long a, int lda, float beta, long c, int ldc) {
    if (form == Form.TRANSPOSED) {
      throw new IllegalArgumentException("herk takes a plain or an adjoint matrix");
    }
    requireRows(form == Form.PLAIN ? n : k, lda);
    requireRows(n, ldc);
    if (Ledger.skipsWork()) {
      return;
    }
    Scratch scratch = Scratch.get();
    scratch.check(
        bartj_h.bartj_herk(
            form.letter, n, k, alpha, a, lda, beta, c, ldc, threaded(), scratch.error));
  }

  /**
   * The largest eigenpairs of a Hermitian matrix, which is overwritten, in ascending order.
   *
   * @param values room for n floats, of which the first {@code count} are the result
   * @param vectors room for n by {@code count} elements, apart from the matrix
   */
  public void largestEigenpairs(int n, long a, int count, long values, long vectors) {
    requireRows(count, n);
    if (Ledger.skipsWork()) {
      return;
    }
    Scratch scratch = Scratch.get();
    scratch.check(bartj_h.bartj_heevr(n, a, count, values, vectors, threaded(), scratch.error));
  }

  /** All eigenpairs, as {@link #largestEigenpairs} gives them. */
  public void eigenpairs(int n, long a, long values, long vectors) {
    largestEigenpairs(n, a, n, values, vectors);
  }

  /**
   * Replaces a Hermitian matrix, of which this reads the upper triangle, by the eigenvectors that
   * BART gets.
   */
  public void eigenpairsAsBart(int n, long a, long values) {
    requireRows(n, n);
    if (Ledger.skipsWork()) {
      return;
    }
    Scratch scratch = Scratch.get();
    scratch.check(bartj_h.bartj_heev(n, a, values, threaded(), scratch.error));
  }

  /**
   * A = U diag(values) V^H, overwriting A. With r = min(m, n), U is m by r, the values are r
   * descending floats, and V^H is r by n.
   */
  public void svd(int m, int n, long a, long values, long u, long vh) {
    requireRows(Math.min(m, n), m);
    if (Ledger.skipsWork()) {
      return;
    }
    Scratch scratch = Scratch.get();
    scratch.check(bartj_h.bartj_gesdd(m, n, a, values, u, vh, threaded(), scratch.error));
  }

  /** The values of {@link #svd} alone. */
  public void singularValues(int m, int n, long a, long values) {
    svd(m, n, a, values, 0, 0);
  }

  /** Replaces the lower triangle of a positive definite A by L, where A = L L^H. */
  public void cholesky(int n, long a) {
    requireRows(n, n);
    if (Ledger.skipsWork()) {
      return;
    }
    Scratch scratch = Scratch.get();
    scratch.check(bartj_h.bartj_potrf(n, a, threaded(), scratch.error));
  }

  /** Replaces B, which is n by {@code columns}, by the X of L X = B, with L in the given form. */
  public void solveLower(Form form, int n, int columns, long l, long b) {
    requireRows(Math.min(n, columns), n);
    if (Ledger.skipsWork()) {
      return;
    }
    Scratch scratch = Scratch.get();
    scratch.check(bartj_h.bartj_trtrs(form.letter, n, columns, l, b, threaded(), scratch.error));
  }

  // A library would print its complaint and return as if nothing were wrong.
  private static void requireRows(int rows, int most) {
    if (rows < 1 || rows > most) {
      throw new IllegalArgumentException("a matrix size of " + rows + " is not from 1 to " + most);
    }
  }

  private int threaded() {
    return SideBySide.isInside() ? 0 : threaded;
  }
}
