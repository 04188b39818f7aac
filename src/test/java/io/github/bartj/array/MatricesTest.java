package io.github.bartj.array;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import io.github.bartj.testing.Devices;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class MatricesTest {
  private static final Axis ROWS = Axis.COIL;
  private static final Axis COLUMNS = Axis.READ;

  private static ComplexArray matrices(int rows, int columns, Device device) {
    return ComplexArray.random(Shape.of(columns, 3, 1, rows, 2), rows).to(device);
  }

  private static ComplexArray times(ComplexArray a, ComplexArray b) {
    return Matrices.product(a, b, ROWS, COLUMNS);
  }

  @Devices.OnAll
  void aProductIsTheSumOverTheInnerIndex(Device device) {
    ComplexArray a = matrices(4, 3, Device.cpu());
    ComplexArray b = ComplexArray.random(Shape.of(2, 1, 1, 3), 1);
    ComplexArray expected =
        ComplexArray.generate(
            Shape.of(2, 3, 1, 4, 2),
            i ->
                IntStream.range(0, 3)
                    .mapToObj(k -> a.get(k, i[1], 0, i[3], i[4]).times(b.get(i[0], 0, 0, k)))
                    .reduce(Complex.ZERO, Complex::plus));
    Devices.assertAgrees(expected, times(a.to(device), b.to(device)), device, 1e-6);
  }

  @Devices.OnAll
  void theFactorsAreOrthonormalAndGiveTheMatrixBack(Device device) {
    for (int[] size : new int[][] {{7, 3}, {3, 7}, {4, 4}, {5, 1}}) {
      ComplexArray a = matrices(size[0], size[1], device);
      try (Matrices.Svd svd = Matrices.svd(a, ROWS, COLUMNS)) {
        assertThat(ArrayMath.nrmse(a, times(ArrayMath.multiply(svd.u(), svd.values()), svd.vh())))
            .isLessThan(2e-6);
        ComplexArray gram = times(Matrices.adjoint(svd.u(), ROWS, COLUMNS), svd.u());
        ComplexArray identity =
            ComplexArray.generate(gram.shape(), i -> i[0] == i[3] ? Complex.ONE : Complex.ZERO);
        Devices.assertAgrees(identity, gram, device, 2e-6);
        Devices.assertAgrees(
            identity, times(svd.vh(), Matrices.adjoint(svd.vh(), ROWS, COLUMNS)), device, 2e-6);
        assertThat(ArrayMath.norm(Statistics.indexOfMax(svd.values(), COLUMNS))).isZero();
      }
    }
  }

  @Devices.OnAll
  void theResidualOfLeastSquaresIsOrthogonalToTheColumns(Device device) {
    for (double unit : new double[] {1, 1e-15, 1e15}) {
      ComplexArray a = ArrayMath.scale(matrices(6, 3, device), unit);
      ComplexArray b = ComplexArray.random(Shape.of(1, 3, 5, 6), 2).to(device);
      ComplexArray x = Matrices.solve(a, b, ROWS, COLUMNS);
      assertThat(x.shape()).isEqualTo(Shape.of(3, 3, 5, 1, 2));
      ComplexArray residual =
          ArrayMath.subtract(ArrayMath.sum(ArrayMath.multiply(a, x), COLUMNS), b);
      assertThat(ArrayMath.norm(ArrayMath.sum(ArrayMath.multiplyConjugate(residual, a), ROWS)))
          .isLessThan(1e-5 * unit * ArrayMath.norm(b));
    }
  }

  @Test
  void singularSystemsGetTheShortestSolution() {
    ComplexArray a = ComplexArray.ofReal(Shape.of(2, 2, 2), 1, 2, 3, 6, 0, 0, 0, 0);
    ComplexArray x =
        Matrices.solve(a, ComplexArray.ofReal(Shape.of(2), 10, 20), Axis.READ, Axis.PHASE1);
    assertThat(x.toFloatArray())
        .containsExactly(new float[] {1, 0, 3, 0, 0, 0, 0, 0}, within(1e-5f));
  }

  @Test
  void wrongInputIsNamed() {
    ComplexArray a = matrices(4, 3, Device.cpu());
    assertThatThrownBy(() -> times(a, a)).hasMessageContaining("3 columns by one of 4 rows");
    assertThatThrownBy(() -> Matrices.solve(a, a, ROWS, COLUMNS))
        .hasMessageContaining("right-hand side");
    assertThatThrownBy(() -> Matrices.svd(a, ROWS, ROWS)).hasMessageContaining("both lie along");
    assertThatThrownBy(() -> Matrices.svd(a.set(new Complex(Double.NaN, 0), 2, 1), ROWS, COLUMNS))
        .hasMessageContaining("[2, 1, 0, 0, 0]");
  }
}
