package io.github.bartj.internal.pulseq;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.assertj.core.api.Assertions.within;

import io.github.bartj.array.Shape;
import io.github.bartj.linop.Trajectory;
import io.github.bartj.testing.Bartj;
import io.github.bartj.testing.SequenceWriter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.DoubleUnaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SequenceTest {
  @TempDir Path folder;

  private Sequence read(SequenceWriter writer) throws IOException {
    return Sequence.read(writer.write(folder.resolve("a.seq")));
  }

  /** The midpoint rule over microseconds, for a gradient in Hz/m. */
  private static double integral(DoubleUnaryOperator gradient, double from, double to) {
    double step = (to - from) / 20_000;
    return IntStream.range(0, 20_000)
        .mapToDouble(i -> gradient.applyAsDouble(from + (i + 0.5) * step) * step * 1e-6)
        .sum();
  }

  private static double trapezoid(double t, double ramp, double flat) {
    return Math.clamp(Math.min(t, 2 * ramp + flat - t) / ramp, 0, 1);
  }

  /** An excitation at 200 and a refocusing pulse at 1200, with a kind of gradient on each axis. */
  private static SequenceWriter spinEcho(int minor) {
    SequenceWriter writer = new SequenceWriter(minor, "FOV 0.2 0.2 0.2");
    int plain = writer.trapezoid(1e5, 100, 700, 50);
    // Four steps up, then 92 of none, then four down.
    int packed = writer.shape(100, 0.125, 0.25, 0.25, 1, 0.125, 0, 0, 89, -0.125, -0.25, -0.25, 1);
    int raster = writer.shaped(2e5, 0, 0, packed, 0, 0);
    int corners =
        writer.shaped(3e5, 0, 0, writer.shape(3, 0, -1, 0), writer.shape(3, 0, 30, 80), 100);
    writer.block(1000, writer.pulse(90, 0, 0, 'e'), plain, raster, corners, 0, 0);
    writer.block(1000, writer.pulse(160, 0, 0, 'r'), plain, raster, corners, 0, 0);
    writer.block(1000, 0, plain, raster, corners, writer.adc(49, 20, 7), 0);
    return writer;
  }

  @ParameterizedTest
  @ValueSource(ints = {4, 5})
  void positionsAreTheGradientsIntegralWhichRefocusingMirrors(int minor) throws IOException {
    List<DoubleUnaryOperator> gradients =
        List.of(
            t -> 1e5 * trapezoid(t % 1000 - 50, 100, 700),
            t -> 2e5 * trapezoid(t % 1000, 40, 920),
            t -> -3e5 * Math.max(0, Math.min((t % 1000 - 100) / 300, (900 - t % 1000) / 500)));
    Acquisition event = read(spinEcho(minor)).acquisitions().getFirst();
    for (int sample = 0; sample < 49; sample += 4) {
      for (int axis = 0; axis < 3; axis++) {
        DoubleUnaryOperator own = gradients.get(axis);
        double expected = integral(own, 1200, 2017 + 20 * sample) - integral(own, 200, 1200);
        assertThat(event.position(sample)[axis]).isCloseTo(expected, within(1e-3));
      }
    }
  }

  @Test
  void followsOversampledAndRotatedGradientsAndStatedUses() throws IOException {
    SequenceWriter writer = new SequenceWriter(5, "RequiredExtensions ROTATIONS");
    DoubleUnaryOperator wave = t -> 1e5 * Math.cos(t / 200);
    double[] halves = IntStream.range(1, 200).mapToDouble(i -> Math.cos(5.0 * i / 200)).toArray();
    int x = writer.shaped(1e5, 1e5, wave.applyAsDouble(1000), writer.shape(199, halves), -1, 0);
    writer.block(400, writer.pulse(120, 0, 0, 'e'), 0, 0, 0, 0, 0);
    writer.block(400, 0, 0, 0, writer.lobe(7), 0, 0);
    writer.block(400, writer.pulse(30, 0, 0, 'r'), 0, 0, 0, 0, 0);
    writer.block(400, writer.pulse(180, 0, 0, 's'), 0, 0, 0, 0, 0);
    int turn = writer.extension("ROTATIONS", Math.cos(0.3) + " 0 0 " + Math.sin(0.3), 0);
    writer.block(1000, 0, x, 0, 0, writer.adc(10, 100, 0), turn);
    double length = integral(wave, 0, 750);
    assertThat(read(writer).acquisitions().getFirst().position(7))
        .containsExactly(
            new double[] {length * Math.cos(0.6), length * Math.sin(0.6), -7}, within(2e-3));
  }

  @Test
  void setsLabelsBeforeItAddsToThemAndRepeatsAllButWhatIsPlayedOnce() throws IOException {
    SequenceWriter writer = new SequenceWriter(4);
    int adc = writer.adc(8, 10, 0);
    int both = writer.extension("LABELINC", "2 LIN", writer.extension("LABELSET", "5 LIN", 0));
    writer.block(100, 0, 0, 0, 0, adc, writer.extension("LABELSET", "1 ONCE", both));
    int next = writer.extension("LABELINC", "-1 LIN", writer.extension("LABELSET", "9 TRID", 0));
    writer.block(100, 0, 0, 0, 0, adc, writer.extension("LABELSET", "0 ONCE", next));
    Sequence sequence = read(writer);
    assertThat(sequence.acquisitionsFor(32, _ -> true))
        .extracting(one -> one.label(Label.LIN))
        .containsExactly(7, 6, 6, 6);
    assertThat(sequence.acquisitionsFor(30, _ -> true)).isEmpty();
  }

  @Test
  void givesATrajectoryAndADescription() throws IOException {
    Path file = spinEcho(5).write(folder.resolve("echo"));
    double[] k = Sequence.read(file).acquisitions().getFirst().position(48);
    try (Trajectory trajectory = Trajectory.ofPulseq(file)) {
      assertThat(trajectory.samples()).isEqualTo(Shape.of(1, 49));
      assertThat(trajectory.cycles(trajectory.matrix()).get(1, 48).real())
          .isCloseTo(0.2 * k[1], within(1e-4));
    }
    assertThat(Bartj.run("info", file).requireSuccess().out())
        .contains("Pulseq 1.5", "non-Cartesian", spinEcho(5).signature())
        .doesNotContain("Secret");
  }

  @Test
  void takesWindowsLineEndsButNoOtherChange() throws IOException {
    Path file = spinEcho(4).write(folder.resolve("a.seq"));
    String text = Files.readString(file);
    Files.writeString(file, text.replace("\n", "\r\n"));
    assertThat(Sequence.read(file).signature()).contains(spinEcho(4).signature());
    Files.writeString(file, text.replace("FOV 0.2", "FOV 0.3"));
    assertThatIOException().isThrownBy(() -> Sequence.read(file)).withMessageContaining("edited");
    assertThatIOException().isThrownBy(() -> read(spinEcho(3))).withMessageContaining("Pulseq 1.3");
    assertThatIOException()
        .isThrownBy(() -> read(new SequenceWriter(5, "RequiredExtensions WARP")))
        .withMessageContaining("unknown extension");
  }

  /** Without a signature a change may pass, but it must do no harm. */
  @ParameterizedTest
  @ValueSource(ints = {4, 5})
  void damageIsRefusedOrHarmless(int minor) throws IOException {
    SequenceWriter writer = spinEcho(minor);
    int chain = writer.extension("LABELSET", "1 SLC", writer.extension("ROTATIONS", "0 1 0 0", 0));
    writer.block(400, 0, writer.lobe(9), 0, 0, writer.adc(9, 10, 0), chain);
    String[] words = writer.text().split("(?<=\\s)", -1);
    List<String> others = List.of("0", "-1", "2000000000", "1e300", "NaN", "Secret", "", "23");
    SplittableRandom random = new SplittableRandom(minor);
    Path file = folder.resolve("a.seq");
    int refused = 0;
    for (int round = 0; round < 600; round++) {
      String[] damaged = words.clone();
      int at = random.nextInt(words.length);
      damaged[at] = damaged[at].replaceFirst("\\S+", others.get(random.nextInt(others.size())));
      String text = String.join("", damaged);
      Files.writeString(
          file, round % 8 > 0 ? text : text.substring(0, random.nextInt(text.length())));
      try {
        Sequence sequence = Sequence.read(file);
        assertThat(new Schedule(sequence, sequence.acquisitions()).facts().toString())
            .doesNotContain("Secret");
      } catch (IOException e) {
        assertThat(e).hasMessageContaining("a.seq").hasMessageNotContaining("Secret");
        refused++;
      }
    }
    assertThat(refused).isGreaterThan(200);
  }
}
