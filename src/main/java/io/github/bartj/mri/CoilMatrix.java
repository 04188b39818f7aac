package io.github.bartj.mri;

import io.github.bartj.array.ArrayMath;
import io.github.bartj.array.Axis;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Device;
import io.github.bartj.array.Shape;
import io.github.bartj.internal.backend.LinearAlgebra;
import io.github.bartj.internal.backend.LinearAlgebra.Form;
import io.github.bartj.internal.kernel.Squares;
import io.github.bartj.internal.memory.View;

/**
 * Makes new coils as weighted sums of the old.
 *
 * @param weights one column of {@code inputs} complex numbers for each new coil
 */
record CoilMatrix(int inputs, int outputs, float[] weights) {
  private static final int MAX_COILS = 1024;

  /** Returns AᴴA / energy, where A has a column for each coil. Only its lower triangle is set. */
  static ComplexArray gram(ComplexArray samples, double energy) {
    if (samples.size(Axis.COIL) > MAX_COILS) {
      throw new IllegalArgumentException(
          samples.shape() + " has more than " + MAX_COILS + " coils along axis 3");
    }
    int coils = (int) samples.size(Axis.COIL);
    int rows = rows(samples);
    double factor = Squares.rescaling(Math.sqrt(energy), samples.shape().elements());
    try (ComplexArray onHost = samples.to(Device.cpu());
        ComplexArray packed = factor == 1 ? onHost.contiguous() : ArrayMath.scale(onHost, factor);
        ComplexArray gram = ComplexArray.zeros(coils, coils)) {
      for (long first = 0; first < packed.shape().elements(); first += (long) rows * coils) {
        LinearAlgebra.THREADED.herk(
            Form.ADJOINT, coils, rows, 1, address(packed, first), rows, 1, address(gram, 0), coils);
      }
      return ArrayMath.scale(gram, gram, 1 / (energy * factor * factor)).share();
    }
  }

  static long address(ComplexArray packed, long element) {
    return View.of(packed).address() + element * View.ELEMENT;
  }

  ComplexArray apply(ComplexArray data) {
    data.shape().require(data.shape().with(Axis.COIL, inputs), "the array");
    int rows = rows(data);
    try (ComplexArray onHost = data.to(Device.cpu());
        ComplexArray packed = onHost.contiguous();
        ComplexArray matrix = ComplexArray.of(Shape.of(inputs, outputs), weights);
        ComplexArray mixed = ComplexArray.allocate(data.shape().with(Axis.COIL, outputs))) {
      for (long row = 0; row < packed.shape().elements() / inputs; row += rows) {
        LinearAlgebra.THREADED.gemm(
            Form.PLAIN,
            Form.PLAIN,
            rows,
            outputs,
            inputs,
            1,
            address(packed, row * inputs),
            rows,
            address(matrix, 0),
            inputs,
            0,
            address(mixed, row * outputs),
            rows);
      }
      return mixed.to(data.device());
    }
  }

  private static int rows(ComplexArray data) {
    long rows = data.shape().only(Axis.spatial()).elements();
    if (rows > Integer.MAX_VALUE) {
      throw new IllegalArgumentException(data.shape() + " has 2^31 or more samples in one coil");
    }
    return (int) rows;
  }
}
