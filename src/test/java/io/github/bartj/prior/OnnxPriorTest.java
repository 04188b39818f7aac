package io.github.bartj.prior;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import io.github.bartj.array.ArrayMath;
import io.github.bartj.array.Axis;
import io.github.bartj.array.Complex;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Device;
import io.github.bartj.array.Shape;
import io.github.bartj.io.ArrayFiles;
import io.github.bartj.linop.CartesianSense;
import io.github.bartj.linop.LinearOperator;
import io.github.bartj.linop.Operators;
import io.github.bartj.solve.Ist;
import io.github.bartj.testing.Bartj;
import io.github.bartj.testing.Devices;
import io.github.bartj.testing.ForkedJvm;
import io.github.bartj.testing.OnnxWriter;
import io.github.bartj.testing.Routed;
import io.github.bartj.testing.SharedData;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class OnnxPriorTest {
  @TempDir Path folder;

  private OnnxPrior model(String operation, int... sizes) throws IOException {
    return Priors.onnx(OnnxWriter.write(folder, operation, sizes));
  }

  private static ComplexArray apply(Prior prior, ComplexArray x) {
    try (Proximal map = prior.plan(x)) {
      ComplexArray out = x.like(x.shape());
      map.apply(x, out, 1);
      return out;
    }
  }

  /** Softmax runs along a tensor's last axis, and so shows which that is. */
  @Devices.OnAll
  void theNetworkSeesEachImageWithItsAxesInOrder(Device device) throws IOException {
    assertSoftmax(model("Softmax", 1, 2, 5, 3), Shape.of(5, 3, 2, 1, 2), Axis.PHASE1, device);
    assertSoftmax(model("Softmax", -1, 2, -1, -1), Shape.of(1, 5, 3), Axis.PHASE2, device);
    assertSoftmax(model("Softmax", 1, 2, 5, 3, 4), Shape.of(5, 3, 4, 1, 2), Axis.PHASE2, device);
  }

  private static void assertSoftmax(OnnxPrior prior, Shape shape, Axis last, Device device) {
    ComplexArray x = ComplexArray.random(shape, 1);
    ComplexArray expected = ArrayMath.scale(x, 0.75);
    for (Complex unit : List.of(Complex.ONE, Complex.I)) {
      ComplexArray part =
          ArrayMath.exp(ArrayMath.real(ArrayMath.scale(x, unit.conjugate().times(0.5))));
      ArrayMath.add(
          expected,
          expected,
          ArrayMath.scale(ArrayMath.divide(part, ArrayMath.sum(part, last)), unit.times(0.5)));
    }
    Devices.assertAgrees(
        expected, apply(prior.scale(2).strength(0.25), x.to(device)), device, 1e-6);
  }

  @Test
  void byDefaultTheUnitsDoNotMatter() throws IOException {
    OnnxPrior prior = model("Tanh", 1, 2, -1, -1);
    ComplexArray x = ComplexArray.random(Shape.of(30, 20, 1, 1, 2), 1);
    x.slice(Axis.MAPS, 1).fill(0, 0);
    float[] sorted = x.slice(Axis.MAPS, 0).magnitudes();
    Arrays.sort(sorted);
    for (double unit : new double[] {1e-20, 1, 1e15}) {
      assertThat(
              ArrayMath.nrmse(
                  ArrayMath.scale(apply(prior.scale(sorted[597]), x), unit),
                  apply(prior, ArrayMath.scale(x, unit))))
          .isLessThan(1e-6);
    }
  }

  @Test
  void wrongModelsAreNamed() throws IOException {
    ComplexArray x = ComplexArray.random(Shape.of(5, 3), 1);
    Path text = Files.writeString(folder.resolve("weights.onnx"), "no model");
    assertThatThrownBy(() -> Priors.onnx(text))
        .isInstanceOf(IOException.class)
        .hasMessageContaining("weights.onnx: is not an ONNX model");
    assertThatThrownBy(() -> model("Neg", 1, 3, -1, -1))
        .hasMessageContaining("input is float of 1 x 3 x any x any");
    assertThatThrownBy(() -> apply(model("Neg", 1, 2, 8, 8), x))
        .hasMessageContaining("takes images of 8 x 8, but the image is 5x3");
    assertThatThrownBy(() -> apply(model("Neg", 1, 2, -1, -1, -1), x))
        .hasMessageContaining("any x any x any");
    assertThatThrownBy(() -> apply(model("GlobalMaxPool", -1, 2, -1, -1), x))
        .hasMessageContaining("into 1 x 2 x 1 x 1");
    assertThatThrownBy(() -> apply(model("Log", 1, 2, -1, -1), x))
        .hasMessageContaining("output is not finite");
  }

  @Test
  void picsTakesItAsATerm() throws IOException {
    Path file =
        OnnxWriter.write(Files.createDirectory(folder.resolve("a:b")), "Relu", 1, 2, -1, -1);
    ComplexArray kspace = ComplexArray.random(Shape.of(16, 12), 1);
    ComplexArray maps = ComplexArray.ones(kspace.shape());
    ComplexArray positive = Routed.run("pics -R S {} {} {out}", kspace, maps).output();
    for (String term : List.of("-R ONNX:" + file, "-RONNX:{" + file + "}:1")) {
      assertThat(
              ArrayMath.nrmse(
                  positive, Routed.run("pics " + term + " {} {} {out}", kspace, maps).output()))
          .isLessThan(1e-6);
    }
    assertThatThrownBy(() -> Routed.run("pics -R ONNX:" + file + ":2 {} {} {out}", kspace, maps))
        .hasMessageContaining("from 0 to 1");
    assertThatThrownBy(() -> Routed.run("pics -N -R ONNX:" + file + " {} {} {out}", kspace, maps))
        .hasMessageContainingAll("needs the Java engine", "-N");
  }

  @Test
  void theBrainGetsItsReferenceValueAndReconStaysNear() throws IOException {
    ComplexArray kspace = SharedData.read("brain/und2x2");
    ComplexArray full = SharedData.read("brain/full");
    ComplexArray truth =
        ArrayMath.rss(Operators.fft(full.shape(), Axis.spatial()).applyAdjoint(full), Axis.COIL);
    ComplexArray maps = Routed.run("ecalib -m1 {} {out}", kspace).output();
    Path network = SharedData.path("networks/denoiser.onnx");
    try (LinearOperator sense =
        CartesianSense.of(maps, ArrayMath.nonZero(ArrayMath.rss(kspace, Axis.COIL)))) {
      float[] sorted = sense.applyAdjoint(kspace).magnitudes();
      Arrays.sort(sorted);
      Prior prior = Priors.onnx(network).scale(sorted[(int) (0.995 * sorted.length)]);
      ComplexArray image =
          Ist.of(sense, kspace).prior(prior).step(1).iterations(60).solve().estimate();
      assertThat(ArrayMath.nrmse(truth, ArrayMath.abs(image))).isCloseTo(0.076, within(0.005));
    }
    Path out = folder.resolve("image.cfl");
    var recon =
        Bartj.run(
            "recon",
            "--denoiser",
            network,
            "--iterations",
            20,
            SharedData.path("brain/und2x2.cfl"),
            out);
    assertThat(recon.out() + recon.err()).contains("SENSE with the given prior");
    assertThat(ArrayMath.nrmse(truth, ArrayMath.abs(ArrayFiles.read(out)).reshape(truth.shape())))
        .isLessThan(0.09);
  }

  /** Counts threads while a network is in use. */
  static final class Threads {
    public static void main(String[] args) throws IOException {
      ComplexArray x = ComplexArray.random(Shape.of(5, 3), 1);
      try (Proximal map = Priors.onnx(Path.of(args[0])).plan(x)) {
        map.apply(x, x, 1);
        System.out.print(unnamed());
      }
    }

    /**
     * The JVM names its own threads, and others inherit the name of the thread that starts them.
     */
    private static long unnamed() throws IOException {
      String own = Files.readString(Path.of("/proc/thread-self/comm"));
      long count = 0;
      for (File thread : new File("/proc/self/task").listFiles()) {
        count += Files.readString(thread.toPath().resolve("comm")).equals(own) ? 1 : 0;
      }
      return count;
    }
  }

  @Test
  void theRuntimeFollowsTheThreadCountAndMayBeMissing() throws IOException {
    String file = OnnxWriter.write(folder, "Neg", 1, 2, -1, -1).toString();
    ForkedJvm jvm = ForkedJvm.of(Threads.class).option("-XX:-UseDynamicNumberOfCompilerThreads");
    int one = Integer.parseInt(jvm.env("BARTJ_NUM_THREADS", "1").run(file).out());
    assertThat(jvm.env("BARTJ_NUM_THREADS", "5").run(file).out())
        .isEqualTo(Integer.toString(one + 4));
    String without =
        Stream.of(System.getProperty("java.class.path").split(":"))
            .filter(entry -> !entry.contains("onnxruntime"))
            .collect(Collectors.joining(":"));
    assertThat(jvm.option("-cp").option(without).run(file).err())
        .contains("a network needs ONNX Runtime");
  }
}
