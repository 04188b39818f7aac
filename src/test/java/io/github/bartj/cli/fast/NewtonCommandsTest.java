package io.github.bartj.cli.fast;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.github.bartj.array.ArrayMath;
import io.github.bartj.array.Axis;
import io.github.bartj.array.Complex;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Device;
import io.github.bartj.array.Shape;
import io.github.bartj.bart.Bart;
import io.github.bartj.cli.Route;
import io.github.bartj.cli.Router;
import io.github.bartj.fft.NufftPolicy;
import io.github.bartj.memory.Memory;
import io.github.bartj.testing.BartExecutable;
import io.github.bartj.testing.Devices;
import io.github.bartj.testing.Routed;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The commands of the Gauss-Newton engine, against the executable. */
class NewtonCommandsTest {
  /** The arrays that the lines name. */
  private static final Map<String, ComplexArray> INPUTS = new HashMap<>();

  @BeforeAll
  static void simulate() {
    make("shapes", "phantom -x32 -T -b");
    make("raw", "phantom -x32 -S3");
    make("maps", "normalize 8 raw");
    make("whole", "phantom -x40 -s3 -k");
    make("noisy", "noise -s1 -n100 whole");
    make("disc", "poisson -Y40 -Z40 -y1.2 -z1.2 -C10");
    make("mask", "reshape 7 40 40 1 disc");
    make("plane", "fmac noisy mask");
    make("turned", "reshape 7 1 40 40 plane");
    make("odd", "resize -c 0 35 1 38 plane");
    make("prime", "resize -c 0 47 1 21 plane");
    make("line", "extract 0 20 21 noisy");
    make("flipped", "flip 1 plane");
    make("pair", "join 7 plane flipped");
    make("twice", "traj -r -D -x64 -y9 -t3");
    make("turns", "scale 0.44 twice");
    make("wide", "scale 0.7 twice");
    make("far", "slice 10 0 wide");
    make("path", "join 10 turns turns");
    make("film", "phantom -x32 -T --rotation-steps 6 --rotation-angle 2");
    sample("movie", "fmac film maps", "path");
    sample("beyond", "slice 10 0 movieCoils", "far");
    make("spokes", "slice 10 0 path");
    make("frame", "slice 10 0 movie");
    make("golden", "traj -r -D -G -x64 -y11 -t6");
    make("echoes", "transpose 5 10 golden");
    make("irPath", "scale 0.44 echoes");
    make("recovery", "signal -F -I -r0.5 -n6 -f30 -1 0.4:2.2:11 -2 1:1:1");
    make("series", "fmac -s64 shapes recovery");
    sample("ir", "fmac series maps", "irPath");
    make("index", "index 5 6");
    make("ti", "scale 0.5 index");
    make("te", "scale 0.4 index");
    make("irImages", "fmac series maps");
    make("irFull", "fft -u 3 irImages");
    make("irNoisy", "noise -s1 -n1e-5 irFull");
    make("irOdd", "resize -c 0 30 1 27 irNoisy");
    make("decay", "signal -T -e0.4 -n6 -1 1:1:1 -2 0.5:2:11");
    make("decays", "transpose 6 7 decay");
    make("seSeries", "fmac -s64 shapes decays");
    make("seImages", "fmac seSeries maps");
    make("seFull", "fft -u 3 seImages");
    make("se", "noise -s1 -n1e-5 seFull");
    make("fatty", "signal -G --fat -n6 -e0.0016 -1 3:3:1 -2 0.05:0.05:1 -0 20:20:1");
    make("ms", "scale 1.6 index");
    make("object", "phantom -x32 -s3");
    make("greImages", "fmac object fatty");
    make("greFull", "fft -u 3 greImages");
    make("gre", "noise -s1 -n1 greFull");
    sample("greSpokes", "fmac object fatty", "irPath");
    Shape functions = Shape.of().with(Axis.ECHO, 6).with(Axis.COEFFICIENT, 2);
    INPUTS.put(
        "basis",
        ComplexArray.generate(
            functions, at -> new Complex(Math.cos(at[6] * (at[5] + 0.5) / 2) / 2, 0)));
    INPUTS.put(
        "waves",
        ComplexArray.generate(
            functions,
            at -> new Complex(Math.cos(at[6] * at[5]) / 2, Math.sin(at[6] * at[5]) / 2)));
  }

  @AfterAll
  static void free() {
    INPUTS.values().forEach(ComplexArray::close);
  }

  private static void sample(String name, String coilImages, String path) {
    make(name + "Coils", coilImages);
    make(name + "Clean", "nufft " + path + " " + name + "Coils");
    make(name, "noise -s1 -n1e-5 " + name + "Clean");
  }

  private static void make(String name, String line) {
    INPUTS.put(name, Bart.run(template(line) + " {out}", inputs(line)).output());
  }

  private static String template(String line) {
    return line.split(" ", 2)[0]
        + words(line)
            .map(word -> INPUTS.containsKey(word) ? " {}" : " " + word)
            .collect(Collectors.joining());
  }

  private static ComplexArray[] inputs(String line) {
    return words(line).filter(INPUTS::containsKey).map(INPUTS::get).toArray(ComplexArray[]::new);
  }

  private static Stream<String> words(String line) {
    return Stream.of(line.split(" ", -1)).skip(1);
  }

  private static void assertAgrees(double tolerance, String line) {
    String both = template(line) + " {out} {out}";
    try (BartExecutable.Result expected = BartExecutable.run(both, inputs(line));
        Bart.Result found = NufftPolicy.CALIBRATION.call(() -> Routed.run(both, inputs(line)))) {
      for (int i = 0; i < 2; i++) {
        assertThat(ArrayMath.nrmse(expected.outputs().get(i), found.output(i)))
            .as("output %d", i)
            .isLessThan(tolerance);
      }
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "nlinv -i6 -m2 -d2 plane",
        "nlinv -i6 -m3 -U -S turned",
        "nlinv -i5 -m2 -N odd",
        "nlinv -i5 -c -a100 -b20 prime",
        "nlinv -i5 -f0.8 -w0.001 --cgiter 4 -p mask noisy",
        "nlinv -i5 --sens-os 1.5 --ret-sens-os --ksens-dims 8:8:1 --legacy-early-stopping plane",
        "nlinv -i5 pair",
        "nlinv -i4 -m2 line",
        "nlinv -i5 -s128 -m2 pair",
        "nlinv -i5 -n -p mask plane",
        "rtnlinv -i5 -R3 -M0.01 -S -m2 -p mask plane",
        "ncalib -i6 plane",
        "ncalib -i6 -N -m2 -r32 odd",
        "ncalib -i5 -o --shared-col-dims 128 --scale-loop-dims 128 pair",
        "moba -L -i4 -C20 -j0.05 --scale_data=500 --scale_psf=100 --normalize_scaling irNoisy ti",
        "moba -L -l2 -i4 -C20 -B0.3 -f0.9 --scale_data=2 --other pinit=1:1:2,pscale=1:2 irOdd ti",
        "moba -T -i4 -C20 -R3 -s0.8 --l1val 0.5 --temporal_damping 0.5 --scale_data=2 se te",
        "moba -G -m3 -i4 -C10 -b88:0.1 --temporal_damping 0.9 gre te",
        "moba -L -i4 -C12 -rT:3:64:0.01 -u2 --scale_data=2 irNoisy ti",
        "moba -G -i4 -C12 -R3 -rQ:1 -rS:0 -rW:3:64:0.01 -u0.5 -b88:0.1 --temporal_damping 0.9 gre te",
        "moba -G -m0 -i4 -C10 -b0:0.5 --fat_spec_0 --temporal_damping 0.9 gre ms",
        "moba -G -m2 -i4 -C10 -b20:0.2 --temporal_damping 0.9 gre te"
      })
  void cartesianDataAgrees(String line) {
    assertAgrees(1e-4, line);
  }

  /** Twelve frames are cut into shares. */
  @Test
  void aLongSeriesAgrees() {
    make("long", "join 5 irNoisy se");
    make("steps", "index 5 12");
    assertAgrees(1e-4, "moba -L -i3 -C10 --scale_data=2 long steps");
  }

  /** A device has only the composition from primitives. */
  @Devices.BesidesHost
  void theyRunWhereTheirArraysAre(Device device) {
    for (String line :
        List.of(
            "rtnlinv -i3 -x64:64:1 -t path movie",
            "ncalib -i3 -r24 -B basis -t irPath ir",
            "moba -L -i2 -C5 --scale_data=2 irNoisy ti",
            "moba -G -i3 -C5 -b88:0.1 --temporal_damping 0.9 gre te")) {
      ComplexArray[] there =
          Stream.of(inputs(line)).map(input -> input.to(device)).toArray(ComplexArray[]::new);
      try (Bart.Result expected = Routed.run(template(line) + " {out}", inputs(line));
          Bart.Result found = Routed.run(template(line) + " {out}", there)) {
        Devices.assertAgrees(expected.output(), found.output(), device, 1e-4);
      }
    }
  }

  @Devices.BesidesHost
  void noArrayCrossesInAnInnerIteration(Device device) {
    for (String line :
        List.of(
            "nlinv -i2 --cgtol 0 --cgiter %d --real-time -t path movie",
            "ncalib -i2 --cgtol 0 --cgiter %d -r24 -B basis -t irPath ir",
            "moba -L -i2 -C%d --scale_data=2 irNoisy ti",
            "moba -G -i2 -C%d -b88:0.1 gre te")) {
      assertThat(transfers(line.formatted(6), device))
          .as(line)
          .isEqualTo(transfers(line.formatted(2), device));
    }
  }

  private static long transfers(String line, Device device) {
    ComplexArray[] there =
        Stream.of(inputs(line)).map(input -> input.to(device)).toArray(ComplexArray[]::new);
    long before = device.transfers();
    Routed.run(template(line) + " {out}", there).close();
    return device.transfers() - before;
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "nlinv -i2 --real-time -t path movie",
        "rtnlinv -i2 -t path movie",
        "ncalib -i2 -t spokes frame",
        "moba -L -i2 -C2 -o1.25 -t irPath ir ti"
      })
  void theirMemoryIsEstimated(String line) {
    Runnable job = () -> Routed.run(template(line) + " {out}", inputs(line)).close();
    assertThat(Memory.estimate(job).peakBytes())
        .isCloseTo(Memory.trace(job).peakBytes(), withinPercentage(10));
  }

  /** The executable writes NaN. */
  @Test
  void divergenceIsAnError() {
    String line = "moba -G -m3 -i4 -C10 -b88:1 --temporal_damping 0.9 gre ms";
    assertThatThrownBy(() -> Routed.run(template(line) + " {out}", inputs(line)))
        .hasMessageContaining("diverged in step");
  }

  /** These stay clear of the edge of k-space, where BART's gridder loses part of its kernel. */
  @ParameterizedTest
  @ValueSource(
      strings = {
        "nlinv -i5 --real-time -S -x32:32:1 -t path movie",
        "nlinv -i4 --real-time --cgiter=10 --sens-os=1.25 --fast -x32:32:1 -t turns movie",
        "nlinv -i4 -s1024 -x32:34:1 -t path movie",
        "nlinv -i5 --psf-based -x32:32:1 -t spokes frame",
        "nlinv -i5 -B basis -x32:32:1 -t irPath ir",
        "nlinv -i5 -B waves -x32:32:1 -t irPath ir",
        "rtnlinv -i5 -x64:64:1 -t path movie",
        "rtnlinv -i4 -x70:70:1 -f0.4 -T0.7 -N -t path movie",
        "ncalib -i6 -r32 -x40:40:1 -t spokes frame",
        "ncalib -i5 -N -B basis -t irPath ir",
        "moba -L -i4 -C20 -k --scale_data=500 --scale_psf=100 --normalize_scaling --img_dims 32:32:1 -t irPath ir ti",
        "moba -G -i3 -C4 -o1.25 -k --kfilter-2 --temporal_damping 0.9 --img_dims 40:40:1 -t irPath greSpokes ms"
      })
  void spokesAgree(String line) {
    assertAgrees(1e-4, line);
  }

  /** Embedded BART is the judge, as the executable's gridder is inexact at edges and odd sizes. */
  @ParameterizedTest
  @ValueSource(
      strings = {
        "nlinv -i5 -x32:32:1 -t far beyond",
        "rtnlinv -i5 -x64:64:1 -t far beyond",
        "rtnlinv -i5 -x63:63:1 -t far beyond"
      })
  void samplesBeyondTheMatrixAreLeftOut(String line) {
    try (Bart.Result expected = Bart.run(template(line) + " {out}", inputs(line));
        Bart.Result found = Routed.run(template(line) + " {out}", inputs(line))) {
      assertThat(ArrayMath.nrmse(expected.output(), found.output())).isLessThan(1e-4);
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "nlinv -i4 -RW:3:0:0.1 --liniter 2 plane",
        "nlinv -i1 --phase-pole 0 plane",
        "rtnlinv -i1 -A -t path movie",
        "ncalib -i1 --shared-img-dims 128 pair",
        "moba -G -m4 -i1 gre ms",
        "moba -L -i1 -N irNoisy ti",
        "moba -T -i1 --other no-sens-l2 se te"
      })
  void otherOptionsGoToBart(String line) {
    List<Route> routes = new ArrayList<>();
    Router.reportingTo(routes::add).run(template(line) + " {out}", inputs(line)).close();
    assertThat(routes).singleElement().matches(route -> route.engine() != Route.Engine.JAVA);
  }
}
