package io.github.bartj.linop;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.bartj.array.ArrayMath;
import io.github.bartj.array.Axis;
import io.github.bartj.array.Complex;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Device;
import io.github.bartj.array.Shape;
import io.github.bartj.testing.Devices;
import java.util.List;
import org.junit.jupiter.api.Test;

class WarpTest {
  private static final Axis DIRECTIONS = Operators.DIRECTIONS;

  private static Complex blob(double x, double y, double z) {
    return Complex.polar(Math.exp(-x * x / 30 - y * y / 18 - z * z / 24), 0.1 * x);
  }

  @Devices.OnAll
  void theAdjointIsExactForAnyField(Device device) {
    for (Shape image : List.of(Shape.of(9, 7, 1, 2), Shape.of(6, 5, 4), Shape.of(1, 8, 3))) {
      Shape fields = image.without(Axis.COIL).with(Axis.TIME, 2).with(DIRECTIONS, 3);
      ComplexArray reach =
          ComplexArray.generate(
              Shape.of().with(DIRECTIONS, 3),
              i -> new Complex(image.size((int) i[12]) > 1 ? 3 : 0, 0));
      ComplexArray field =
          ArrayMath.multiply(ArrayMath.real(ComplexArray.random(fields, 1)), reach);
      field.slice(DIRECTIONS, 1).set(new Complex(-1e30, 0), 0, 1).set(new Complex(1e30, 0), 0, 2);
      try (LinearOperator warp = Operators.warp(image, field.to(device))) {
        ComplexArray x = ComplexArray.random(image, 2).to(device);
        ComplexArray y = ComplexArray.random(image.with(Axis.TIME, 2), 3).to(device);
        assertThat(
                ArrayMath.dot(warp.apply(x), y).minus(ArrayMath.dot(x, warp.applyAdjoint(y))).abs())
            .isLessThan(1e-6 * ArrayMath.norm(x) * ArrayMath.norm(y));
      }
    }
  }

  @Test
  void aSmoothObjectIsSampledWhereTheFieldSays() {
    Shape shape = Shape.of(41, 36);
    ComplexArray image = ComplexArray.generate(shape, i -> blob(i[0] - 20, i[1] - 18, 0));
    ComplexArray field =
        ComplexArray.generate(
            shape.with(DIRECTIONS, 2),
            i -> new Complex(i[12] == 0 ? 2 * Math.sin(0.2 * i[1]) : -0.07 * i[0], 0));
    ComplexArray expected =
        ComplexArray.generate(
            shape, i -> blob(i[0] - 20 + 2 * Math.sin(0.2 * i[1]), i[1] - 18 - 0.07 * i[0], 0));
    try (LinearOperator warp = Operators.warp(shape, field)) {
      assertThat(ArrayMath.nrmse(expected, warp.apply(image))).isLessThan(1e-3);
    }
  }

  @Test
  void aPointTurnsAboutTheCentreAndThenShifts() {
    Shape shape = Shape.of(15, 16, 13);
    double quarter = Math.PI / 2;
    ComplexArray point = ComplexArray.zeros(shape).set(Complex.I, 7 + 1, 8 + 2, 6 + 3);
    RigidMotion[] motions = {
      RigidMotion.inPlane(2, -1, quarter),
      new RigidMotion(0, 0, 1, quarter, 0, 0),
      new RigidMotion(0, 0, 0, quarter, quarter, quarter),
      RigidMotion.inPlane(9, 0, 0)
    };
    ComplexArray expected =
        ComplexArray.zeros(shape.with(Axis.COIL, 4))
            .set(Complex.I, 7 - 2 + 2, 8 + 1 - 1, 6 + 3, 0)
            .set(Complex.I, 7 + 1, 8 - 3, 6 + 2 + 1, 1)
            .set(Complex.I, 7 + 3, 8 + 2, 6 - 1, 2);
    try (LinearOperator warp = Operators.warp(shape, Axis.COIL, motions)) {
      assertThat(ArrayMath.nrmse(expected, warp.apply(point))).isLessThan(1e-5);
    }
  }

  @Test
  void aTurnHeedsTheVoxelSizes() {
    Shape shape = Shape.of(64, 40);
    double[] voxel = {0.5, 1, 3};
    ComplexArray image = ComplexArray.generate(shape, i -> blob((i[0] - 32) * 0.5, i[1] - 20, 0));
    ComplexArray expected =
        ComplexArray.generate(
            shape,
            i -> {
              Complex was =
                  new Complex((i[0] - 32) * 0.5 - 1.2, i[1] - 20).times(Complex.polar(1, -0.4));
              return blob(was.real(), was.imaginary(), 0);
            });
    ComplexArray field =
        RigidMotion.displacement(shape, voxel, Axis.TIME, RigidMotion.inPlane(1.2, 0, 0.4));
    try (LinearOperator warp = Operators.warp(shape, field)) {
      assertThat(ArrayMath.nrmse(expected, warp.apply(image))).isLessThan(1e-3);
    }
  }

  @Test
  void fieldsThatCannotBeMeantAreRefused() {
    Shape image = Shape.of(8, 8);
    Shape field = image.with(DIRECTIONS, 2);
    assertThatThrownBy(() -> Operators.warp(image, ComplexArray.zeros(image)))
        .hasMessageContaining("2 or 3 components");
    assertThatThrownBy(() -> Operators.warp(image, ComplexArray.random(field, 1)))
        .hasMessageContaining("imaginary");
    assertThatThrownBy(() -> Operators.warp(Shape.of(8, 9), ComplexArray.zeros(field)))
        .hasMessageContaining("the displacement");
    assertThatThrownBy(() -> Operators.warp(image, Axis.TIME, new RigidMotion(0, 0, 0, 0.1, 0, 0)))
        .hasMessageContaining("has size 1");
    assertThatThrownBy(
            () -> Operators.warp(image, Axis.TIME, RigidMotion.inPlane(Double.NaN, 0, 0)))
        .hasMessageContaining("not finite");
  }
}
