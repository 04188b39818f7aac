package io.github.bartj.linop;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.bartj.array.ArrayMath;
import io.github.bartj.array.Axis;
import io.github.bartj.array.Complex;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Device;
import io.github.bartj.array.Shape;
import io.github.bartj.fft.Fft;
import java.util.List;
import java.util.SplittableRandom;

/** Seeded shapes, arrays and operators of every kind, for property tests. */
final class RandomOperators {
  static final int KINDS = 18;

  private static final List<Axis> AXES =
      List.of(Axis.READ, Axis.PHASE1, Axis.PHASE2, Axis.COIL, Axis.MAPS, Axis.TIME, Axis.SLICE);
  private static final long MOST_ELEMENTS = 3000;

  private final SplittableRandom random;
  private final Device device;

  RandomOperators(long seed) {
    this(seed, Device.cpu());
  }

  RandomOperators(long seed, Device device) {
    this.device = device;
    random = new SplittableRandom(seed);
  }

  static void assertClose(ComplexArray expected, ComplexArray found, double tolerance) {
    assertThat(found.shape()).isEqualTo(expected.shape());
    assertThat(ArrayMath.norm(ArrayMath.subtract(found, expected)))
        .isLessThanOrEqualTo(tolerance * ArrayMath.norm(expected));
  }

  static void assertClose(ComplexArray expected, ComplexArray found) {
    assertClose(expected, found, 1e-5);
  }

  int below(int bound) {
    return random.nextInt(bound);
  }

  Shape shape() {
    Shape shape = Shape.of(1 + below(18), 1 + below(11));
    for (Axis axis : AXES.subList(2, AXES.size())) {
      shape = below(3) == 0 ? grown(shape, axis) : shape;
    }
    return shape;
  }

  ComplexArray array(Shape shape) {
    return ComplexArray.random(shape, random.nextLong()).to(device);
  }

  LinearOperator any(Shape shape) {
    // Products and transforms come up most, because the planner looks for them.
    return below(2) == 0 ? of(below(4), shape) : of(below(KINDS), shape);
  }

  LinearOperator of(int kind, Shape shape) {
    Axis axis = AXES.get(below(AXES.size()));
    long size = shape.size(axis);
    return switch (kind) {
      case 0 -> Operators.diagonal(array(shape.without(axes())), shape);
      case 1 -> Operators.fft(shape, Axis.spatial());
      case 2 -> product(shape, grown(shape.without(Axis.MAPS), Axis.COIL));
      case 3 -> Operators.fft(plan(shape));
      case 4 -> product(shape, grown(shape, axis).without(axes()));
      case 5 -> Operators.identity(shape).scaled(new Complex(0.5 + below(3), below(2)));
      case 6 -> Operators.matrix(array(Shape.of(1 + below(3), size)), shape, axis);
      case 7 -> convolution(shape);
      case 8 ->
          shape.size(Operators.DIRECTIONS) == 1
              ? Operators.differences(shape, axes())
              : Operators.sum(shape, Operators.DIRECTIONS);
      case 9 -> Operators.sum(shape, axes());
      case 10 -> Operators.repeat(shape, grown(shape, axis));
      case 11 -> Operators.resize(shape, grown(shape.with(Axis.READ, 1 + below(12)), axis));
      case 12 -> Operators.permute(shape, Axis.PHASE2, Axis.READ, Axis.COIL, Axis.PHASE1);
      case 13 -> Operators.roll(shape, axis, below(9) - 4).after(Operators.flip(shape, axis));
      case 14 -> Operators.range(shape, axis, size / 3, size);
      case 15 -> Operators.fft(Fft.of(shape, axes()).real().unitary());
      case 16 ->
          Operators.wavelet(shape.with(Axis.READ, 9), Axis.spatial())
              .after(Operators.resize(shape, shape.with(Axis.READ, 9)));
      default -> Operators.reshape(shape, Shape.of(size, shape.elements() / size));
    };
  }

  /** One or more axes, in any order. */
  Axis[] axes() {
    return random
        .ints(1 + below(3), 0, below(2) == 0 ? 3 : AXES.size())
        .distinct()
        .mapToObj(AXES::get)
        .toArray(Axis[]::new);
  }

  Fft plan(Shape shape) {
    Fft plan = Fft.of(shape, axes());
    plan = below(2) == 0 ? plan.centred() : plan;
    plan = below(2) == 0 ? plan.unitary() : plan;
    return below(4) == 0 ? plan.inverse() : plan;
  }

  private LinearOperator product(Shape input, Shape output) {
    Shape all = input.broadcast(output);
    return Operators.multiply(array(below(3) == 0 ? all.without(axes()) : all), input, output);
  }

  private LinearOperator convolution(Shape shape) {
    Axis[] axes = axes();
    Shape kernel = Shape.of();
    for (Axis axis : axes) {
      kernel = kernel.with(axis, 1 + below((int) shape.size(axis)));
    }
    return Operators.convolution(array(kernel), shape, axes);
  }

  /** The shape with more positions along an axis of size 1, unless it is large already. */
  private Shape grown(Shape shape, Axis axis) {
    return shape.size(axis) > 1 || shape.elements() > MOST_ELEMENTS
        ? shape
        : shape.with(axis, 2 + below(2));
  }
}
