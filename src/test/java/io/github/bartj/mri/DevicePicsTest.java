package io.github.bartj.mri;

import static io.github.bartj.testing.Devices.assertAgrees;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import io.github.bartj.array.ArrayMath;
import io.github.bartj.array.Axis;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Device;
import io.github.bartj.array.Shape;
import io.github.bartj.bart.Bart;
import io.github.bartj.cli.Route;
import io.github.bartj.cli.Router;
import io.github.bartj.fft.NufftPolicy;
import io.github.bartj.internal.Settings;
import io.github.bartj.linop.NonCartesianSense;
import io.github.bartj.linop.Trajectories;
import io.github.bartj.linop.Trajectory;
import io.github.bartj.prior.Prior;
import io.github.bartj.prior.Priors;
import io.github.bartj.raw.Recon;
import io.github.bartj.solve.Algorithm;
import io.github.bartj.testing.Devices;
import io.github.bartj.testing.Levels;
import io.github.bartj.testing.Scan;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;

class DevicePicsTest {
  private static final Shape IMAGE = Shape.of(20, 18).with(Axis.TIME, 2);
  private static final Scan SCAN = Scan.of(IMAGE);

  private static final Map<String, UnaryOperator<Pics>> METHODS =
      Map.of(
          "CG", pics -> pics.prior(Priors.l2(0.01)),
          "FISTA, wavelets", pics -> pics.prior(Priors.wavelet(0.01)),
          "IST, l1",
              pics -> pics.prior(Priors.l1(0.01).jointly(Axis.TIME)).algorithm(Algorithm.IST),
          "ADMM, TV", pics -> pics.prior(Priors.totalVariation(0.01), Priors.wavelet(0.01)),
          "primal-dual, TV",
              pics -> pics.prior(Priors.totalVariation(0.01)).algorithm(Algorithm.PRIMAL_DUAL),
          "ADMM, TGV",
              pics -> pics.prior(Priors.generalisedVariation(0.01, Axis.READ, Axis.PHASE1)),
          "real, not negative", pics -> pics.prior(Priors.nonNegative()).realValued());

  private static void assertAsOnHost(
      String name, Scan scan, Device device, double tolerance, UnaryOperator<Pics> options) {
    ComplexArray expected = options.apply(Pics.of(scan.kspace(), scan.maps())).iterations(9).run();
    long[] transfers = new long[2];
    try (ComplexArray kspace = scan.kspace().to(device);
        ComplexArray maps = scan.maps().to(device)) {
      for (int run = 0; run < 2; run++) {
        long before = device.transfers();
        long live = device.liveBytes();
        try (ComplexArray image =
            options.apply(Pics.of(kspace, maps)).iterations(run == 0 ? 2 : 9).run()) {
          transfers[run] = device.transfers() - before;
          if (run == 1) {
            assertAgrees(expected, image, device, tolerance);
          }
        }
        assertThat(device.liveBytes()).as("memory after %s", name).isLessThanOrEqualTo(live);
      }
    }
    assertThat(transfers[1]).as("transfers of %s", name).isEqualTo(transfers[0]);
  }

  @Devices.BesidesHost
  void cartesianPicsEqualsTheHostsWithNoTransferInAnIteration(Device device) {
    METHODS.forEach((name, options) -> assertAsOnHost(name, SCAN, device, 1e-5, options));
  }

  @Devices.BesidesHost
  void radialPicsEqualsTheHostsWithNoTransferInAnIteration(Device device) {
    Trajectory spokes = Trajectories.goldenAngle(32, 15, 2);
    NufftPolicy fine = NufftPolicy.of(1e-5, 2);
    try (NonCartesianSense encoding = NonCartesianSense.of(SCAN.maps(), spokes).build()) {
      Scan scan = new Scan(encoding.apply(Pics.of(SCAN.kspace(), SCAN.maps()).run()), SCAN.maps());
      for (String name : List.of("CG", "FISTA, wavelets", "ADMM, TV")) {
        UnaryOperator<Pics> options = METHODS.get(name);
        assertAsOnHost(
            name, scan, device, 2e-3, pics -> options.apply(pics.trajectory(spokes).policy(fine)));
      }
    }
  }

  @Devices.BesidesHost
  void priorsThatNeedTheHostAreStaged(Device device) {
    for (var prior : List.of(Priors.locallyLowRank(0.01), Priors.bart("G:3:0:0.01"))) {
      assertAgrees(
          Pics.of(SCAN.kspace(), SCAN.maps()).prior(prior).iterations(6).run(),
          Pics.of(SCAN.kspace().to(device), SCAN.maps().to(device))
              .prior(prior)
              .iterations(6)
              .run(),
          device,
          1e-4);
    }
  }

  @Devices.BesidesHost
  void theDefaultDeviceTakesHostArraysAndReturnsThem(Device device) {
    Pics pics = Pics.of(SCAN.kspace(), SCAN.maps()).iterations(4);
    ComplexArray expected = pics.run();
    List<Device> seen = new ArrayList<>();
    pics.onIteration(progress -> seen.add(progress.estimate().device()));
    Levels.with(
        Settings.DEVICE,
        device.toString(),
        () -> assertAgrees(expected, pics.run(), Device.cpu(), 1e-5));
    assertThat(seen).containsOnly(device);
  }

  @Devices.BesidesHost
  void inputsOnDifferentDevicesAreRefused(Device device) {
    assertThatIllegalArgumentException()
        .isThrownBy(Pics.of(SCAN.kspace().to(device), SCAN.maps())::run)
        .withMessageContaining("cannot mix arrays on " + device + " and on cpu");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Bart.run("fmac {} {} {out}", SCAN.kspace().to(device), SCAN.maps()));
  }

  @Devices.BesidesHost
  void commandsTakeAndReturnDeviceArrays(Device device) {
    List<Route> routes = new ArrayList<>();
    Router router = Router.reportingTo(routes::add);
    for (String line : List.of("pics -S -l1 -r0.01 -i5 {} {} {out}", "fmac -C -s8 {} {} {out}")) {
      assertAgrees(
          router.run(line, SCAN.kspace(), SCAN.maps()).output(),
          router.run(line, SCAN.kspace().to(device), SCAN.maps().to(device)).output(),
          device,
          1e-5);
    }
    assertThat(routes)
        .extracting(Route::engine)
        .containsSequence(Route.Engine.JAVA, Route.Engine.JAVA, Route.Engine.BART);
  }

  @Devices.BesidesHost
  void nlinvEqualsTheHostsWithNoTransferInAnIteration(Device device) {
    ComplexArray kspace = SCAN.kspace().slice(Axis.TIME, 0);
    List<Long> transfers = new ArrayList<>();
    Nlinv nlinv = Nlinv.of(kspace.to(device)).iterations(3);
    try (Nlinv.Result result = nlinv.onIteration(_ -> transfers.add(device.transfers())).run()) {
      assertAgrees(Nlinv.of(kspace).iterations(3).run().image(), result.image(), device, 1e-4);
    }
    assertThat(transfers).hasSize(3).containsOnly(transfers.getFirst());
  }

  @Devices.BesidesHost
  void reconSolvesWhereItsArraysAre(Device device) {
    ComplexArray expected = Recon.of(SCAN.kspace()).maps(SCAN.maps()).iterations(4).run().image();
    Set<Device> seen = new HashSet<>();
    Prior spy =
        Priors.denoiser(
            (in, out, _) -> {
              seen.add(in.device());
              out.copyFrom(in);
            });
    Recon recon = Recon.of(SCAN.kspace().to(device)).maps(SCAN.maps().to(device)).iterations(4);
    assertAgrees(expected, recon.run().image(), device, 1e-5);
    recon.prior(spy).run().close();
    assertThat(seen).containsOnly(device);
  }

  @Devices.BesidesHost
  void calibrationIsStaged(Device device) {
    ComplexArray expected = Espirit.of(SCAN.kspace()).kernel(3).run();
    assertThat(ArrayMath.norm(expected)).isPositive();
    assertAgrees(expected, Espirit.of(SCAN.kspace().to(device)).kernel(3).run(), device, 1e-5);
  }
}
