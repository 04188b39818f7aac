package io.github.bartj.array;

import static io.github.bartj.internal.backend.LinearAlgebra.bytes;

import io.github.bartj.internal.backend.LinearAlgebra;
import io.github.bartj.internal.memory.Raw;
import io.github.bartj.internal.memory.View;
import io.github.bartj.internal.memory.Workspace;
import io.github.bartj.internal.parallel.Pool;

/** Lays matrices out as LAPACK takes them, decomposes each, and puts the axes back. */
record SingularValues(Axis rows, Axis columns) {
  private static final int LARGEST = 1 << 30;

  Matrices.Svd decompose(ComplexArray a) {
    ComplexArray leading = a.transpose(Axis.READ, rows).transpose(Axis.PHASE1, movedColumns());
    long size = a.size(rows) * a.size(columns);
    if (size > LARGEST || a.shape().elements() / size > LARGEST) {
      throw new IllegalArgumentException(
          a.shape().elements() / size
              + " matrices of "
              + size
              + " elements: the limit for each is 2^30");
    }
    ArrayMath.requireFinite(a, "an element of the matrix");
    long rank = Math.min(a.size(rows), a.size(columns));
    Shape shape = leading.shape();
    try (ComplexArray matrices = ComplexArray.allocate(shape);
        ComplexArray u = ComplexArray.allocate(shape.with(Axis.PHASE1, rank));
        ComplexArray values = ComplexArray.allocate(u.shape().without(Axis.READ));
        ComplexArray vh = ComplexArray.allocate(shape.with(Axis.READ, rank));
        Workspace owner = new Workspace()) {
      decomposeEach(matrices.copyFrom(leading), u, values, vh);
      matrices.close();
      return new Matrices.Svd(
          restore(u, a, owner).share(),
          restore(values, a, owner).share(),
          restore(vh, a, owner).share());
    }
  }

  private static void decomposeEach(
      ComplexArray a, ComplexArray u, ComplexArray values, ComplexArray vh) {
    int m = (int) a.size(Axis.READ);
    int n = (int) a.size(Axis.PHASE1);
    int rank = Math.min(m, n);
    int count = (int) (a.shape().elements() / m / n);
    LinearAlgebra library = count > 1 ? LinearAlgebra.ALONE : LinearAlgebra.THREADED;
    Pool.run(
        count,
        Pool.workersFor(a.shape().elements() * rank),
        (i, _) -> {
          long found = address(values, i, 1, rank);
          library.svd(
              m, n, address(a, i, m, n), found, address(u, i, m, rank), address(vh, i, rank, n));
          for (long k = rank - 1L; k >= 0; k--) {
            Raw.setComplex(found + k * View.ELEMENT, Raw.getFloat(found + k * Float.BYTES), 0);
          }
        });
  }

  private static long address(ComplexArray matrices, int index, int m, int n) {
    return View.of(matrices).address() + index * bytes(m, n);
  }

  private ComplexArray restore(ComplexArray factor, ComplexArray a, Workspace owner) {
    ComplexArray view = factor.transpose(Axis.PHASE1, movedColumns()).transpose(Axis.READ, rows);
    return owner.own(a.like(view.shape())).copyFrom(view);
  }

  /** Where the columns lie once the rows have changed places with the first axis. */
  private Axis movedColumns() {
    return columns == Axis.READ ? rows : columns;
  }
}
