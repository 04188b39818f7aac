package io.github.bartj.linop;

import static io.github.bartj.testing.Devices.assertAgrees;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import io.github.bartj.array.Axis;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Device;
import io.github.bartj.array.Shape;
import io.github.bartj.fft.NufftPolicy;
import io.github.bartj.linop.NonCartesianSense.Normal;
import io.github.bartj.testing.Devices;
import io.github.bartj.testing.DirectNufft;
import java.util.List;
import java.util.Random;
import java.util.function.Function;

class DeviceEncodingTest {
  private static final NufftPolicy FINE = NufftPolicy.of(1e-5, 2);
  private static final Shape SPACE = Shape.of(12, 10);

  /** All three maps agree with the host's, and once planned they transfer nothing. */
  private static void assertAsOnHost(
      Device device, double tolerance, Function<Device, LinearOperator> plan) {
    try (LinearOperator host = plan.apply(Device.cpu());
        LinearOperator moved = plan.apply(device)) {
      ComplexArray x = ComplexArray.random(host.inputShape(), 1);
      ComplexArray y = ComplexArray.random(host.outputShape(), 2);
      ComplexArray movedX = x.to(device);
      ComplexArray movedY = y.to(device);
      assertAgrees(host.apply(x), moved.apply(movedX), device, tolerance);
      assertAgrees(host.applyAdjoint(y), moved.applyAdjoint(movedY), device, tolerance);
      assertAgrees(host.applyNormal(x), moved.applyNormal(movedX), device, tolerance);
      long transfers = device.transfers();
      moved.applyNormal(moved.applyAdjoint(moved.apply(movedX, movedY), movedX)).close();
      assertThat(device.transfers()).as(moved.explain()).isEqualTo(transfers);
    }
  }

  private static ComplexArray random(Shape shape, Device device) {
    return ComplexArray.random(shape, 3).to(device);
  }

  @Devices.BesidesHost
  void cartesianSenseAgreesWithTheHost(Device device) {
    Shape maps = Shape.of(9, 6, 4, 3, 2);
    for (Shape pattern : List.of(Shape.of(1, 6), Shape.of(9, 6, 4), Shape.of(1, 6, 4, 3, 1, 2))) {
      assertAsOnHost(device, 1e-5, on -> CartesianSense.of(random(maps, on), random(pattern, on)));
    }
  }

  @Devices.BesidesHost
  void theNufftIsWithinItsToleranceOfTheDirectSum(Device device) {
    for (Shape matrix : List.of(Shape.of(16, 15), Shape.of(1, 23), Shape.of(7, 3, 6))) {
      Shape image = matrix.with(Axis.COIL, 3);
      ComplexArray cycles = DirectNufft.randomCycles(matrix, 200, 1);
      try (Trajectory positions =
              Trajectory.of(cycles.to(device), Trajectory.Unit.CYCLES_PER_FIELD_OF_VIEW);
          Nufft nufft = Nufft.of(positions, image, NufftPolicy.of(1e-4, 2))) {
        ComplexArray x = ComplexArray.random(image, 2);
        ComplexArray y = ComplexArray.random(nufft.outputShape(), 3);
        double bound = nufft.engine().equals("bart") ? nufft.tolerance() : 3 * nufft.tolerance();
        assertThat(nufft.engine()).isIn("bart", "cufinufft");
        assertAgrees(DirectNufft.forward(cycles, x), nufft.apply(x.to(device)), device, bound);
        assertAgrees(
            DirectNufft.adjoint(cycles, y, matrix),
            nufft.applyAdjoint(y.to(device)),
            device,
            bound);
      }
    }
  }

  @Devices.BesidesHost
  void aNufftOfTheHostFollowsItsInput(Device device) {
    Shape image = SPACE.with(Axis.TIME, 2).with(Axis.SLICE, 2);
    assertAsOnHost(device, 1e-4, _ -> Nufft.of(Trajectories.goldenAngle(16, 5, 2), image, FINE));
  }

  @Devices.BesidesHost
  void nonCartesianSenseAgreesWithTheHost(Device device) {
    Trajectory spokes = Trajectories.goldenAngle(16, 5, 2);
    Function<Device, NonCartesianSense.Builder> sense =
        on ->
            NonCartesianSense.of(random(SPACE.with(Axis.COIL, 3), on), spokes)
                .weights(random(spokes.samples(), on))
                .policy(FINE);
    assertAsOnHost(device, 1e-4, on -> sense.apply(on).normal(Normal.TOEPLITZ).build());
    assertAsOnHost(device, 1e-4, on -> sense.apply(on).normal(Normal.PAIR).build());
    Shape basis = Shape.of().with(Axis.ECHO, 3).with(Axis.COEFFICIENT, 2);
    assertAsOnHost(device, 1e-4, on -> sense.apply(on).basis(random(basis, on)).build());
    ComplexArray seconds =
        ComplexArray.ofReal(Shape.of(1, 16), new Random(1).doubles(16, 0, 0.1).toArray());
    assertAsOnHost(
        device,
        1e-4,
        on -> sense.apply(on).offResonance(random(SPACE, on), seconds.to(on)).build());
    assertAgrees(
        spokes.densityWeights(SPACE), spokes.to(device).densityWeights(SPACE), device, 1e-2);
  }

  @Devices.BesidesHost
  void theOperatorAlgebraAgreesWithTheHost(Device device) {
    Shape shape = Shape.of(18, 17, 1, 1, 1, 3);
    Axis[] plane = {Axis.READ, Axis.PHASE1};
    List<Function<Device, LinearOperator>> plans =
        List.of(
            _ -> Operators.differences(shape, Axis.READ, Axis.ECHO),
            _ -> Operators.wavelet(shape, plane),
            _ -> Operators.sum(shape, Axis.READ),
            _ -> Operators.resize(shape, shape.with(Axis.READ, 21).with(Axis.PHASE1, 8)),
            _ -> Operators.roll(shape, Axis.PHASE1, 3).minus(Operators.flip(shape, Axis.READ)),
            _ -> Operators.transpose(shape, Axis.READ, Axis.ECHO).scaled(2),
            _ -> Operators.stack(Axis.TIME, Operators.identity(shape), Operators.realPart(shape)),
            on -> Operators.matrix(random(Shape.of(2, 3), on), shape, Axis.ECHO),
            on -> Operators.convolution(random(Shape.of(3, 3), on), shape, plane),
            on ->
                Operators.multiply(random(Shape.of(1, 17), on))
                    .after(Operators.fft(shape.with(Axis.COIL, 2), plane))
                    .after(Operators.multiply(random(shape.with(Axis.COIL, 2), on))));
    plans.forEach(plan -> assertAsOnHost(device, 1e-5, plan));
  }

  @Devices.BesidesHost
  void anEncodingRefusesArraysOfAnotherDevice(Device device) {
    for (Device[] pair : new Device[][] {{device, Device.cpu()}, {Device.cpu(), device}}) {
      try (CartesianSense sense =
          CartesianSense.of(random(SPACE, pair[0]), random(Shape.of(1, 10), pair[0]))) {
        ComplexArray x = random(SPACE, pair[1]);
        assertThatIllegalArgumentException().isThrownBy(() -> sense.apply(x));
        assertThatIllegalArgumentException().isThrownBy(() -> sense.applyNormal(x));
        assertThat(sense.applyNormal(x.to(pair[0])).device()).isEqualTo(pair[0]);
      }
    }
  }
}
