package io.github.bartj.tools;

import static io.github.bartj.array.Axis.COIL;
import static io.github.bartj.array.Axis.PHASE1;
import static io.github.bartj.array.Axis.READ;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.github.bartj.array.ArrayMath;
import io.github.bartj.array.Axis;
import io.github.bartj.array.Complex;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Shape;
import io.github.bartj.bart.Bart;
import io.github.bartj.bart.BartException;
import io.github.bartj.internal.CommandDescription;
import io.github.bartj.testing.BartExecutable;
import io.github.bartj.testing.Processes;
import java.io.IOException;
import java.lang.invoke.MethodType;
import java.lang.reflect.Method;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ToolsTest {
  @AutoClose final ComplexArray x = ComplexArray.random(Shape.of(12, 10), 1);
  @AutoClose final ComplexArray y = ComplexArray.random(Shape.of(12, 10), 2);

  private static void assertMatches(ComplexArray found, String line, ComplexArray... inputs) {
    try (found;
        ComplexArray expected = BartExecutable.output(line, inputs)) {
      assertThat(found.shape()).isEqualTo(expected.shape());
      assertThat(ArrayMath.nrmse(expected, found)).as(line).isLessThan(1e-4);
    }
  }

  @Test
  void everyCommandHasABuilderOrAWrittenReason() throws IOException {
    String usage = Processes.run(new ProcessBuilder(BartExecutable.path().toString())).out();
    List<String> covered = new ArrayList<>();
    Stream.of(Tools.class.getDeclaredMethods())
        .map(Method::getName)
        .distinct()
        .forEach(covered::add);
    for (String line : Files.readAllLines(Path.of("src/build/tools/names.txt"))) {
      if (line.matches("\\w+ ! .{20,}")) {
        covered.add(line.split(" ")[0]);
      }
    }
    assertThat(covered)
        .hasSizeGreaterThan(100)
        .containsExactlyInAnyOrderElementsOf(CommandDescription.commandsIn(usage));
  }

  @Test
  void namesAxesAndOptions() {
    assertMatches(Tools.phantom().size(16).coils(3).kspace().run(), "phantom -x16 -s3 -k {out}");
    assertMatches(Tools.fft(x, PHASE1).inverse().unitary().run(), "fft -iu 2 {} {out}", x);
    assertMatches(Tools.transpose(x, READ, COIL).run(), "transpose 0 3 {} {out}", x);
    assertMatches(
        Tools.fmac(x).times(y).conjugate().sumAlong(READ).run(), "fmac -C -s1 {} {} {out}", x, y);
    assertMatches(Tools.traj().radial().gradientDelays(-1, .5, 0).run(), "traj -r -q-1:.5:0 {out}");
  }

  @Test
  void passesListsAndSignedNumbers() {
    assertMatches(Tools.ones(2, 1, 3).run(), "ones 3 2 1 3 {out}");
    assertMatches(Tools.join(COIL, x, y, x).run(), "join 3 {} {} {} {out}", x, y, x);
    assertMatches(Tools.reshape(x, READ, PHASE1).sizes(4, 30).run(), "reshape 3 4 30 {} {out}", x);
    assertMatches(
        Tools.resize(x).to(READ, 5).to(PHASE1, 14).centred().run(),
        "resize -c 0 5 1 14 {} {out}",
        x);
    assertMatches(Tools.circshift(x, READ, -3).run(), "circshift 0 9 {} {out}", x);
    assertMatches(Tools.scale(x, -1e-9).run(), "scale -- -1e-9 {} {out}", x);
    assertMatches(Tools.saxpy(x, y, new Complex(-1, -2)).run(), "saxpy -- -1-2i {} {} {out}", x, y);
  }

  @Test
  void returnsOptionalOutputsOnRequest() {
    try (ComplexArray kspace = Tools.phantom().size(24).coils(3).kspace().run();
        EcalibTool.WithEigenvalues calibration =
            Tools.ecalib(kspace).maps(1).calibrationSize(12).runWithEigenvalues();
        BartExecutable.Result expected =
            BartExecutable.run("ecalib -m1 -r12 {} {out} {out}", kspace)) {
      assertThat(ArrayMath.nrmse(expected.outputs().get(1), calibration.eigenvalues()))
          .isLessThan(1e-3);
      ComplexArray maps = calibration.sensitivities();
      Regularizer variation = Regularizer.totalVariation(0.01, READ, PHASE1);
      assertMatches(
          Tools.pics(kspace, maps).regularizer(variation).iterations(20).run(),
          "pics -R T:3:0:0.01 -i20 {} {} {out}",
          kspace,
          maps);
    }
  }

  @Test
  void keepsAnOptionsOutputApartFromTheOthers() {
    try (LrmatrixTool.WithDenoised found =
            Tools.lrmatrix(x).decompose().iterations(3).runWithDenoised();
        BartExecutable.Result expected =
            BartExecutable.run("lrmatrix -d -i3 -o {out} {} {out}", x)) {
      assertThat(found.denoised().shape()).isEqualTo(x.shape());
      assertThat(ArrayMath.nrmse(expected.outputs().get(1), found.output())).isLessThan(1e-4);
    }
  }

  @Test
  void answersWithNumbers() {
    try (ComplexArray near = ArrayMath.scale(x, 1 + 0x1p-20);
        ComplexArray noise = ComplexArray.random(Shape.of(32, 32, 1, 4), 3);
        ComplexArray faint = ArrayMath.scale(noise, 1e-6);
        ComplexArray trajectory = Tools.traj().samples(32).lines(20).run();
        ComplexArray phantom = Tools.phantom().size(32).run();
        ComplexArray shifted = Tools.circshift(phantom, PHASE1, 3).run()) {
      assertThat(Tools.nrmse(x, near).run()).isCloseTo(0x1p-20, withinPercentage(5));
      assertThat(Tools.estvar(faint).run()).isCloseTo(2e-12, withinPercentage(25));
      assertThat(Tools.estdims(trajectory).run()).isEqualTo(Shape.of(32, 20));
      assertThat(Math.abs(Tools.estshift(phantom, shifted, READ, PHASE1).run()[1]))
          .isCloseTo(3, withinPercentage(1));
      Complex dot = Tools.sdot(x, y).run();
      assertThat(dot.real()).isCloseTo(ArrayMath.dot(x, y).real(), withinPercentage(0.01));
      assertThat(dot.imaginary())
          .isCloseTo(ArrayMath.dot(x, y).imaginary(), withinPercentage(0.01));
      assertThat(Tools.version().run()).isEqualTo("v1.0.00");
    }
  }

  @Test
  void estimatesDelaysAsBartPrintsThem() {
    try (ComplexArray nominal = Tools.traj().radial().goldenAngle().samples(64).lines(9).run();
        ComplexArray actual =
            Tools.traj()
                .radial()
                .goldenAngle()
                .samples(64)
                .lines(9)
                .gradientDelays(.3, -.2, .1)
                .run();
        ComplexArray data = Tools.phantom().kspace().coils(2).trajectory(actual).run()) {
      String[] printed = BartExecutable.run("estdelay {} {}", nominal, data).text().split(":");
      assertThat(Tools.estdelay(nominal, data).run())
          .containsExactly(
              Stream.of(printed).mapToDouble(Double::parseDouble).toArray(), within(1e-4));
    }
  }

  @Test
  void trainsANetworkAndAppliesIt(@TempDir Path folder) {
    Path weights = folder.resolve("weights");
    try (ComplexArray kspace = ComplexArray.random(Shape.of(8, 8, 1, 2), 4);
        ComplexArray reference = ComplexArray.random(Shape.of(8, 8), 5)) {
      Supplier<ReconetTool> network =
          () -> Tools.reconet(kspace, kspace, weights).network("modl").test().iterations(1);
      network.get().train().trainAlgo("e=1").runAgainst(reference);
      assertMatches(
          network.get().apply().run(),
          "reconet --network modl --test -I1 -a {} {} " + weights + " {out}",
          kspace,
          kspace);
    }
  }

  /** BART reads options in order, so it reaches -h only if it has understood those before. */
  @Test
  void bartUnderstandsEveryOptionsMethod() throws ReflectiveOperationException {
    List<String> refused = new ArrayList<>();
    int count = 0;
    for (Method factory : Tools.class.getDeclaredMethods()) {
      for (Method option : factory.getReturnType().getDeclaredMethods()) {
        // Only the user knows which text an option takes, and -g needs a GPU.
        if (option.getReturnType() != factory.getReturnType()
            || option.getName().equals("gpu")
            || List.of(option.getParameterTypes()).contains(String.class)) {
          continue;
        }
        Object tool = option.invoke(factory.invoke(null, samples(factory)), samples(option));
        String line = tool.toString().replaceAll(" --( .*|$)", " -h").replace("{}", "file");
        count++;
        try {
          Bart.run(line).close();
        } catch (BartException e) {
          refused.add(line);
        }
      }
    }
    assertThat(refused).isEmpty();
    assertThat(count).isGreaterThan(800);
  }

  private Object[] samples(Method method) {
    List<Object> values =
        List.of(
            x,
            READ,
            new Axis[] {READ},
            new ComplexArray[] {x},
            1,
            2L,
            0.5,
            new long[] {1, 2, 3},
            new double[] {0.5, 1},
            new Complex(1, 2),
            new Complex[0],
            "text",
            Path.of("file"),
            Regularizer.wavelet(0.1, READ));
    return Stream.of(method.getParameterTypes())
        .map(type -> MethodType.methodType(type).wrap().returnType())
        .map(type -> values.stream().filter(type::isInstance).findFirst().orElseThrow())
        .toArray();
  }

  @Test
  void throwsBartsMessage() {
    assertThatThrownBy(Tools.fft(x, READ).option("--bogus")::run)
        .isInstanceOf(BartException.class)
        .hasMessageContaining("bogus");
  }
}
