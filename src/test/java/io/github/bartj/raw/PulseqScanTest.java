package io.github.bartj.raw;

import static io.github.bartj.raw.Simulated.correlation;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.assertj.core.api.Assertions.within;

import io.github.bartj.array.ArrayMath;
import io.github.bartj.array.Axis;
import io.github.bartj.array.Complex;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Shape;
import io.github.bartj.raw.Recon.Method;
import io.github.bartj.raw.Recon.Step;
import io.github.bartj.testing.Bartj;
import io.github.bartj.testing.DirectNufft;
import io.github.bartj.testing.SequenceWriter;
import io.github.bartj.testing.SharedData;
import io.github.bartj.testing.TwixWriter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The samples are direct sums at the positions that each test intends, not at the parsed ones. */
class PulseqScanTest {
  private static final int N = 24;
  private static final double FIELD = 0.24;
  private static final Shape PLANE = Shape.of(N, N);
  private static final ComplexArray OBJECT = Simulated.object(PLANE);
  private static final ComplexArray COILS = ArrayMath.multiply(OBJECT, Simulated.maps(PLANE, 3));

  @TempDir Path folder;

  private final SequenceWriter sequence = new SequenceWriter(5, "FOV 0.24 0.24 0.005");
  private final List<ComplexArray> readouts = new ArrayList<>();

  /** Excites at a position in millimetres along z. */
  private void excite(double position, double phase) {
    int pulse = sequence.pulse(20, 1e5 * position / 1000, phase, 'e');
    sequence.block(400, pulse, 0, 0, sequence.trapezoid(1e5, 100, 200, 0), 0, 0);
    sequence.block(400, 0, 0, 0, sequence.lobe(-15), 0, 0);
  }

  /** Moves by so many cycles per field of view. */
  private void move(double x, double y) {
    sequence.block(400, 0, sequence.lobe(x / FIELD), sequence.lobe(y / FIELD), 0, 0, 0);
  }

  /** Moves 34 cycles along x, and samples twice in each of the middle 24. */
  private void read(int direction, int extension) {
    int gradient = sequence.trapezoid(direction / FIELD / 20e-6, 200, 20 * N, 0);
    sequence.block(880, 0, gradient, 0, 0, sequence.adc(2 * N, 10, 200), extension);
  }

  private void measure(int samples, Complex factor, IntFunction<double[]> position) {
    ComplexArray cycles =
        ComplexArray.generate(
            Shape.of(3, samples),
            at -> new Complex(at[0] < 2 ? position.apply((int) at[1])[(int) at[0]] : 0, 0));
    ComplexArray values = DirectNufft.forward(cycles, COILS).reshape(Shape.of(samples, 1, 1, 3));
    readouts.add(ArrayMath.scale(values, values, factor));
  }

  private void measureLine(int direction, double y, double lag, Complex factor) {
    measure(2 * N, factor, i -> new double[] {direction * ((i + 0.5 + lag) / 2 - N / 2.0), y});
  }

  private Path write() throws IOException {
    sequence.write(folder.resolve("any name.txt"));
    String hash = "<ParamString.\"tSequenceVariant\">  { \"" + sequence.signature() + "0_SP\"  }";
    TwixWriter scan = new TwixWriter(false, hash);
    readouts.forEach(readout -> scan.add(0, readout));
    return TwixWriter.write(folder.resolve("scan.dat"), false, scan);
  }

  private void plainLines() {
    for (int line = 0; line < N; line++) {
      int y = line * 7 % N - N / 2;
      excite(0, line * line);
      move(-17, y);
      read(1, 0);
      measureLine(1, y, 0, Complex.polar(1, line * line));
    }
  }

  private static double error(ComplexArray image) {
    return Simulated.error(
        OBJECT, ArrayMath.scale(image, ArrayMath.norm(OBJECT) / ArrayMath.norm(image)));
  }

  @Test
  void sortsSlicesBipolarEchoesAndRepetitions() throws IOException {
    for (int shot = 0; shot < 2 * N * 3; shot++) {
      int slice = new int[] {0, 2, 1}[shot % 3];
      int y = N / 2 - 1 - shot / 3 % N;
      excite(8 * slice - 3, 0);
      move(-17, y);
      for (int echo = 0; echo < 2; echo++) {
        read(1 - 2 * echo, 0);
        measureLine(1 - 2 * echo, y, 0, new Complex(1 + slice + 3 * echo + 6 * (shot / 3 / N), 0));
      }
    }
    Scan scan = Scan.open(write());
    Recon.Result result = Recon.of(scan).run();
    Shape frames = Shape.of(1).with(Axis.SLICE, 3).with(Axis.ECHO, 2).with(Axis.TIME, 2);
    ComplexArray factors =
        ComplexArray.generate(
            frames,
            at ->
                new Complex(
                    1
                        + at[Axis.SLICE.index()]
                        + 3 * at[Axis.ECHO.index()]
                        + 6 * at[Axis.TIME.index()],
                    0));
    assertThat(correlation(ArrayMath.multiply(OBJECT, factors), result.image()))
        .isGreaterThan(0.9999);
    assertThat(result.steps().get(Step.SOLVE)).contains("inverse FFT");
    assertThat(result.geometry().orElseThrow().read().length()).isCloseTo(10, within(1e-3));
    assertThat(result.geometry().orElseThrow().slice().z()).isCloseTo(8, within(1e-3));
    assertThat(result.geometry().orElseThrow().origin().z()).isCloseTo(-3, within(1e-3));
  }

  @Test
  void takesOutThePhasesOfPulsesThatTheReceiverDidNotFollow() throws IOException {
    plainLines();
    assertThat(error(Recon.of(Scan.open(write())).run().image())).isLessThan(1e-3);
  }

  @ParameterizedTest
  @CsvSource({"0, 1.3, from the image", "0, 0, left alone", "3, 1.3, from 3 lines"})
  void correctsTheGhostOfAnEchoTrain(int navigators, double lag, String source) throws IOException {
    excite(0, 0);
    move(navigators % 2 == 0 ? -17 : 17, 0);
    for (int line = -navigators; line < N; line++) {
      int direction = line % 2 == 0 ? 1 : -1;
      move(0, line < 0 ? 0 : line == 0 ? -N / 2 : 1);
      read(direction, 0);
      measureLine(
          direction, line < 0 ? 0 : line - N / 2, lag, Complex.polar(1, 0.3 * lag * direction));
    }
    Recon.Result result = Recon.of(Scan.open(write())).run();
    assertThat(result.steps().get(Step.GHOSTS)).contains(source);
    assertThat(error(result.image())).isLessThan(0.03);
  }

  @Test
  void findsTheLagOfAnEchoTrainInOneSplitEvent() throws IOException {
    double[] times = new double[2 * N + 1];
    double[] heights = new double[2 * N + 1];
    double[] blips = new double[3 * N];
    double[] blipTimes = new double[3 * N];
    // Triangles of 48 samples cover 24 cycles, and a blip starts each.
    for (int line = 0; line < N; line++) {
      times[2 * line + 1] = 48 * line + 24;
      times[2 * line + 2] = 48 * line + 48;
      heights[2 * line + 1] = line % 2 == 0 ? 1 : -1;
      blips[3 * line + 1] = 1;
      for (int corner = 0; corner < 3; corner++) {
        blipTimes[3 * line + corner] = 48 * line + corner;
      }
    }
    excite(0, 0);
    move(-N / 2, -N / 2 - 1);
    int x =
        sequence.shaped(
            1e5 / FIELD, 0, 0, sequence.shape(49, heights), sequence.shape(49, times), 0);
    int y =
        sequence.shaped(
            1e5 / FIELD, 0, 0, sequence.shape(72, blips), sequence.shape(72, blipTimes), 0);
    sequence.block(480 * N, 0, x, y, 0, sequence.adc(48 * N, 10, 0), 0);
    for (int part = 0; part < 6; part++) {
      int first = 192 * part;
      measure(
          192,
          new Complex(1, 0),
          i -> {
            double time = Math.max(0, first + i + 0.5 - 1.2);
            int line = (int) (time / 48);
            double half = time % 48 - 24;
            double blip = Math.min(time % 48, 2) - 1;
            return new double[] {
              (1 - line % 2 * 2) * (half - half * Math.abs(half) / 48),
              line - N / 2 - 0.5 + blip - blip * Math.abs(blip) / 2
            };
          });
    }
    Recon recon = Recon.of(Scan.open(write())).matrix(PLANE).method(Method.DIRECT);
    Recon.Result result = recon.run();
    assertThat(Double.parseDouble(result.steps().get(Step.DELAYS).replaceFirst(" .*", "")))
        .isCloseTo(-1.2, within(0.1));
    assertThat(error(result.image())).isLessThan(error(recon.skip(Step.DELAYS).run().image()) / 2);
  }

  @ParameterizedTest
  @ValueSource(doubles = {0, 1})
  void movesRotatedSpokesByTheirDelaysIfTheyHaveAny(double delay) throws IOException {
    for (int spoke = 0; spoke < 40; spoke++) {
      double angle = Math.PI * spoke / 40;
      int turn =
          sequence.extension("ROTATIONS", Math.cos(angle / 2) + " 0 0 " + Math.sin(angle / 2), 0);
      excite(0, 0);
      sequence.block(400, 0, sequence.lobe(-17 / FIELD), 0, 0, 0, turn);
      read(1, turn);
      double x = Math.cos(angle);
      double y = Math.sin(angle);
      measure(
          2 * N,
          new Complex(1, 0),
          i -> {
            double along = (i + 0.5) / 2 - N / 2.0;
            return new double[] {
              along * x + delay * (0.8 * x + 0.1 * y), along * y + delay * (0.1 * x + 0.4 * y)
            };
          });
    }
    Scan scan = Scan.open(write());
    assertThat(scan.matrix()).isEqualTo(PLANE);
    Recon.Result result = Recon.of(scan).method(Method.DIRECT).run();
    assertThat(result.steps().getOrDefault(Step.DELAYS, "none"))
        .startsWith(delay == 0 ? "none" : "0.80, 0.40 and 0.10");
    assertThat(correlation(OBJECT, result.image())).isGreaterThan(0.97);
  }

  @Test
  void labelsGiveNoiseCalibrationAndSets() throws IOException {
    sequence.block(880, 0, 0, 0, 0, sequence.adc(2 * N, 10, 200), 0);
    readouts.add(ComplexArray.random(Shape.of(2 * N, 1, 1, 3), 1));
    for (int i = 0; i < 2 * N; i++) {
      int y = i % N - N / 2;
      if (y % 2 == 0 || Math.abs(y) < 6) {
        excite(0, 0);
        move(-17, y);
        int set = sequence.extension("LABELSET", i / N + " SET", 0);
        read(1, sequence.extension("LABELSET", (y & 1) + " REF", set));
        measureLine(1, y, 0, new Complex(1, 0));
      }
    }
    Scan scan = Scan.open(write());
    assertThat(scan.shape()).isEqualTo(Shape.of(2 * N, N, 1, 3).with(Axis.TIME2, 2));
    assertThat(scan.describe()).containsEntry("readouts", "24 image, 12 calibration only, 1 noise");
    Recon.Result result = Recon.of(scan).skip(Step.WHITEN).method(Method.GRAPPA).run();
    assertThat(result.steps().get(Step.SOLVE)).contains("GRAPPA");
    assertThat(error(result.image().slice(Axis.TIME2, 1))).isLessThan(0.1);
  }

  @ParameterizedTest
  @ValueSource(ints = {1, -1})
  void labelsThatRunAgainstTheGradientsMirrorTheImage(int sign) throws IOException {
    for (int line = 0; line < N; line++) {
      excite(0, 0);
      move(-17 * sign, sign * (line - N / 2));
      read(sign, sequence.extension("LABELSET", line + " LIN", 0));
      measureLine(1, line - N / 2, 0, new Complex(1, 0));
    }
    assertThat(error(Recon.of(Scan.open(write())).run().image())).isLessThan(1e-3);
  }

  @Test
  void placesAVolumeThatIsReadAlongZ() throws IOException {
    SequenceWriter volume = new SequenceWriter(4, "FOV 0.1 0.2 0.24");
    TwixWriter scan = new TwixWriter(true);
    ComplexArray kspace = Simulated.kspace(Shape.of(N, 10, 9), 2);
    for (int i = 0; i < 90; i++) {
      int x = volume.lobe((i / 9 - 5) / 0.1);
      volume.block(400, volume.pulse(10, 0, 0, 'e'), 0, 0, 0, 0, 0);
      volume.block(400, 0, x, volume.lobe((i % 9 - 4) / 0.2), volume.lobe(-17 / FIELD), 0, 0);
      int z = volume.trapezoid(1 / FIELD / 20e-6, 200, 20 * N, 0);
      volume.block(880, 0, 0, 0, z, volume.adc(N, 20, 200), 0);
      scan.add(0, kspace.slice(Axis.PHASE1, i / 9).slice(Axis.PHASE2, i % 9));
    }
    Scan placed =
        Scan.open(TwixWriter.write(folder.resolve("scan.dat"), true, scan))
            .withSequence(volume.write(folder.resolve("volume.seq")));
    assertThat(ArrayMath.nrmse(kspace, placed.kspace())).isZero();
    assertThat(Math.abs(placed.geometry().orElseThrow().read().z())).isCloseTo(10, within(1e-3));
  }

  @Test
  void refusesSimultaneousSlices() throws IOException {
    sequence.block(0, 0, 0, 0, 0, 0, sequence.extension("LABELSET", "1 SMS", 0));
    plainLines();
    assertThat(Bartj.run("recon", write(), folder.resolve("image.npy")).err()).contains("slices");
  }

  @Test
  void needsTheSequenceThatWasPlayed() throws IOException {
    plainLines();
    Path scan = write();
    Path image = folder.resolve("image.npy");
    Path own = folder.resolve("any name.txt");
    String text = Files.readString(own);
    Files.writeString(own, text.replace("FOV 0.24", "FOV 0.25"));
    assertThat(Bartj.run("recon", scan, image).err()).contains("edited", "--seq");
    assertThat(Bartj.run("recon", own, image).err()).contains("give the scan");
    Files.delete(own);
    assertThat(Bartj.run("recon", scan, image).err()).contains(".seq file", "--seq");
    Path elsewhere = Files.createDirectory(folder.resolve("other")).resolve("a.seq");
    Files.writeString(elsewhere, text);
    Bartj.run("recon", scan, image, "--seq", elsewhere).requireSuccess();
    read(1, 0);
    sequence.write(elsewhere);
    assertThatIOException()
        .isThrownBy(() -> Scan.open(scan).withSequence(elsewhere))
        .withMessageContaining("signature");
    TwixWriter unsigned = new TwixWriter(false);
    readouts.forEach(readout -> unsigned.add(0, readout));
    assertThatIOException()
        .isThrownBy(() -> Scan.open(TwixWriter.write(scan, true, unsigned)).withSequence(elsewhere))
        .withMessageContaining("1200 samples in 25 events, but the scan has 1152 in 24");
  }

  private static ComplexArray measured(String name) throws IOException {
    return Recon.of(Scan.open(SharedData.path(name))).run().image();
  }

  @Test
  void measuredLinesAgreeWithEachOther() throws IOException {
    ComplexArray plain = measured("pulseq/gre.dat");
    ComplexArray echoes = measured("pulseq/bipolar.dat");
    assertThat(echoes.shape()).isEqualTo(plain.shape().with(Axis.ECHO, 3));
    assertThat(correlation(plain, echoes.slice(Axis.ECHO, 0))).isGreaterThan(0.97);
    assertThat(correlation(plain, echoes.slice(Axis.ECHO, 1))).isGreaterThan(0.97);
    ComplexArray coarse = plain.range(Axis.READ, 0, 256, 2).range(Axis.PHASE1, 0, 256, 2);
    assertThat(correlation(coarse, measured("pulseq/segmented.dat"))).isGreaterThan(0.9);
  }

  @Test
  void measuredSpokesAgreeWithTheCartesianScan() throws IOException {
    assertThat(correlation(measured("twix/cart_sol22.dat"), measured("pulseq/radial.dat")))
        .isGreaterThan(0.98);
  }

  @Test
  void theMeasuredEchoTrainLosesItsGhost() throws IOException {
    ComplexArray band = ArrayMath.abs(measured("pulseq/epi.dat")).range(Axis.READ, 40, 88);
    ComplexArray shifted = ArrayMath.roll(band, Axis.PHASE1, 64);
    double ghost = ArrayMath.norm(shifted.range(Axis.PHASE1, 44, 84));
    assertThat(ghost / ArrayMath.norm(band.range(Axis.PHASE1, 44, 84))).isLessThan(0.06);
  }

  @Test
  void grappaAgreesWithSenseOnAMeasuredScan() throws IOException {
    Recon recon = Recon.of(Scan.open(SharedData.path("twix/trufi_r2.dat")));
    ComplexArray sense = recon.run().image();
    assertThat(correlation(sense, recon.method(Method.GRAPPA).run().image())).isGreaterThan(0.99);
  }
}
