package io.github.bartj.array;

import static io.github.bartj.testing.Devices.assertAgrees;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.github.bartj.fft.Fft;
import io.github.bartj.testing.Devices;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.UnaryOperator;

/** Each operation on random views, against the host's kernels, which share no code with it. */
class DeviceMathTest {
  private static final int ROUNDS = Integer.getInteger("bartj.test.rounds", 25);
  private static final long[] SIZES = {1, 1, 2, 3, 4, 5, 8, 9};

  private interface Step {
    void run(ComplexArray out, ComplexArray x, ComplexArray y);
  }

  private static final List<Step> ELEMENT_WISE =
      List.of(
          (out, x, _) -> out.copyFrom(x),
          (out, _, _) -> out.fill(2, -3),
          (out, x, _) -> ArrayMath.scale(out, x, 1.5),
          (out, x, _) -> ArrayMath.scale(out, x, new Complex(2, -1)),
          (out, x, y) -> ArrayMath.combine(out, 2, x, -1, y),
          (out, x, _) -> ArrayMath.combine(out, 1, out, 1, x),
          (out, x, _) -> ArrayMath.combine(out, 3, x, 0.5, out),
          (out, _, _) -> ArrayMath.combine(out, 3, out, 0.5, out),
          (out, x, y) -> ArrayMath.multiply(out, x, y),
          (out, x, _) -> ArrayMath.multiplyConjugate(out, x, out),
          (out, x, _) -> ArrayMath.multiplyConjugate(out, out, x),
          (out, x, y) -> ArrayMath.multiplyAdd(out, x, y, false),
          (out, x, _) -> ArrayMath.reciprocal(out, x),
          (out, x, _) -> ArrayMath.conjugate(out, x),
          (out, x, _) -> ArrayMath.sqrt(out, ArrayMath.abs(out, x)),
          (out, x, _) -> ArrayMath.real(out, x),
          (out, x, _) -> ArrayMath.exp(out, x),
          (out, x, _) -> ArrayMath.nonZero(out, ArrayMath.positive(out, x)),
          (out, x, _) -> ArrayMath.softThreshold(out, x, 0.7));

  /** The same random view of equal arrays on the host and on a device, each inside a margin. */
  private record Twin(ComplexArray host, ComplexArray device, UnaryOperator<ComplexArray> view) {
    static Twin of(Shape shape, Device device, Random random) {
      Axis axis = Axis.of(random.nextInt(3));
      Axis other = Axis.of(random.nextInt(5));
      long size = shape.size(axis);
      int kind = random.nextInt(6);
      Shape whole =
          switch (kind) {
            case 0, 1 -> shape.with(axis, 2 * size + 1);
            case 2 -> shape.with(axis, shape.size(other)).with(other, size);
            default -> shape;
          };
      ComplexArray host = ComplexArray.random(whole, random.nextLong());
      return new Twin(
          host,
          host.to(device),
          array ->
              switch (kind) {
                case 0 -> array.range(axis, 1, size + 1);
                case 1 -> array.range(axis, 0, 2 * size, 2).flip(other);
                case 2 -> array.transpose(axis, other);
                case 3 -> array.flip(axis);
                default -> array;
              });
    }

    ComplexArray onHost() {
      return view.apply(host);
    }

    ComplexArray onDevice() {
      return view.apply(device);
    }

    void assertAlike() {
      assertAgrees(host, device, device.device(), 2e-5);
    }
  }

  @Devices.BesidesHost
  void elementWiseOperationsTakeAnyViews(Device device) {
    Random random = new Random(1);
    for (int round = 0; round < ROUNDS; round++) {
      Shape shape = shape(random).with(Axis.of(random.nextInt(5)), 17);
      Twin x = Twin.of(collapse(shape, random), device, random);
      Twin y = Twin.of(collapse(shape, random), device, random);
      for (Step step : ELEMENT_WISE) {
        Twin out = Twin.of(shape, device, random);
        step.run(out.onHost(), x.onHost(), y.onHost());
        step.run(out.onDevice(), x.onDevice(), y.onDevice());
        ArrayMath.combine(out.host, 1, out.host, 1, ComplexArray.ones(Shape.of()));
        ArrayMath.combine(out.device, 1, out.device, 1, device.allocate(Shape.of()).fill(1, 0));
        out.assertAlike();
      }
    }
  }

  @Devices.BesidesHost
  void productsAreSummedAlongAnyAxes(Device device) {
    Random random = new Random(2);
    for (int round = 0; round < 8 * ROUNDS; round++) {
      Shape shape = shape(random);
      Twin out = Twin.of(collapse(shape, random), device, random);
      Twin x = Twin.of(collapse(shape, random), device, random);
      Twin y = Twin.of(collapse(shape, random), device, random);
      boolean conjugate = random.nextBoolean();
      ArrayMath.multiplyAdd(out.onHost(), x.onHost(), y.onHost(), conjugate);
      ArrayMath.multiplyAdd(out.onDevice(), x.onDevice(), y.onDevice(), conjugate);
      out.assertAlike();
      assertThat(ArrayMath.norm(x.onDevice()))
          .isCloseTo(ArrayMath.norm(x.onHost()), withinPercentage(1e-4));
    }
  }

  @Devices.BesidesHost
  void everyKindOfFftTakesAnyViews(Device device) {
    Random random = new Random(3);
    for (int round = 0; round < 6 * ROUNDS; round++) {
      Fft plan = Fft.of(shape(random), Axis.fromMask(1 + random.nextInt(31)));
      plan = random.nextBoolean() ? plan.centred() : plan;
      plan = random.nextBoolean() ? plan.unitary() : plan;
      plan = random.nextBoolean() ? plan.inverse() : plan;
      try (Fft fft = random.nextInt(3) == 0 ? plan.real() : plan) {
        Twin in = Twin.of(fft.inputShape(), device, random);
        boolean inPlace = fft.inputShape().equals(fft.outputShape()) && random.nextBoolean();
        Twin out = inPlace ? in : Twin.of(fft.outputShape(), device, random);
        fft.execute(in.onHost(), out.onHost());
        fft.execute(in.onDevice(), out.onDevice());
        out.assertAlike();
      }
    }
  }

  private static Shape shape(Random random) {
    return Shape.of(random.ints(5, 0, SIZES.length).mapToLong(i -> SIZES[i]).toArray());
  }

  private static Shape collapse(Shape shape, Random random) {
    return Shape.of(
        Arrays.stream(shape.sizes()).map(n -> random.nextInt(4) == 0 ? 1 : n).toArray());
  }
}
