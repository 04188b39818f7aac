package io.github.bartj.bart;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import io.github.bartj.array.ArrayMath;
import io.github.bartj.array.Axis;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Shape;
import io.github.bartj.internal.embedded.Words;
import io.github.bartj.io.ArrayFiles;
import io.github.bartj.testing.BartExecutable;
import java.io.IOException;
import java.io.StringWriter;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class BartTest {
  private static final ComplexArray DATA = ComplexArray.random(Shape.of(30, 25, 1, 4), 1);

  @ParameterizedTest
  @ValueSource(
      strings = {
        "fft -u 3 {} {out}",
        "zexp -i {} {out}",
        "fovshift -s 0.1:0.2:0 {} {out}",
        "rss 8 {} {out}",
        "rof 0.5 3 {} {out}",
        "tgv 0.5 3 {} {out}",
        "noise -s 3 {} {out}",
        "resize -c 0 300 1 200 {} {out}",
        "-l 8 -e 4 fft 3 {} {out}",
        "-p 2 -e 25 -t 2 fft 1 {} {out}"
      })
  void givesWhatTheExecutableGives(String line) {
    try (Bart.Result result = Bart.run(line, DATA);
        ComplexArray expected = BartExecutable.output(line, DATA)) {
      assertThat(ArrayMath.nrmse(expected, result.output())).isLessThan(1e-5);
    }
  }

  @ParameterizedTest
  @ValueSource(doubles = {1e-25, 1e25})
  void dividesOverTheWholeRangeOfFloats(double size) {
    try (ComplexArray weight = ComplexArray.zeros(1).fill(size, 0);
        ComplexArray value = ComplexArray.zeros(1).fill(3, 0);
        Bart.Result mean = Bart.run("roistat -M {} {} {out}", weight, value)) {
      assertThat(mean.output().get(0).real()).isCloseTo(3, within(1e-5));
    }
  }

  @Test
  void returnsPrintedText() {
    assertThat(Bart.run("version").text()).isEqualTo("v1.0.00\n");
    assertThat(Bart.run("bart show -d 1 {}", DATA).text()).isEqualTo("25\n");
    assertThat(Bart.run("pics --interface").text()).contains("positional arguments:");
  }

  @Test
  void returnsEveryOutputAndLeavesItsInputAlone() {
    try (ComplexArray matrix = ComplexArray.random(Shape.of(6, 4), 2);
        ComplexArray before = matrix.copy();
        Bart.Result result = Bart.run("svd -e {} {out} {out} {out}", matrix)) {
      assertThat(result.outputs())
          .extracting(ComplexArray::shape)
          .containsExactly(Shape.of(6, 4), Shape.of(4), Shape.of(4, 4));
      assertThat(matrix.toFloatArray()).isEqualTo(before.toFloatArray());
    }
  }

  @Test
  void takesStridedViews() {
    ComplexArray view = DATA.transpose(Axis.of(0), Axis.of(1)).slice(Axis.COIL, 2);
    try (Bart.Result result = Bart.run("scale 1 {} {out}", view)) {
      assertThat(result.output().toFloatArray()).isEqualTo(view.toFloatArray());
    }
  }

  @Test
  void aFailureCarriesBartsMessageAndTheNextCallWorks() {
    assertThatThrownBy(() -> Bart.run("fft x {} {out}", DATA))
        .isInstanceOf(BartException.class)
        .hasMessageContaining("`fft x {} {out}` failed on 30x25x1x4")
        .hasMessageContaining("Could not parse argument");
    assertThat(Bart.run("fft 1 {} {out}", DATA).output().shape()).isEqualTo(DATA.shape());
  }

  @Test
  void anOutputFileChangesOnlyIfTheCommandSucceeds(@TempDir Path folder) throws IOException {
    String out = folder.resolve("a b").toString();
    Bart.run(List.of("scale", "1", "{}", out), DATA).close();
    assertThatThrownBy(() -> Bart.run(List.of("circshift", "0", "999", out, out)))
        .isInstanceOf(BartException.class);
    assertThat(ArrayFiles.read(Path.of(out)).toFloatArray()).isEqualTo(DATA.toFloatArray());

    Bart.run(List.of("fmac", "-A", "{}", out), DATA).close();
    assertThat(ArrayFiles.read(Path.of(out)).toFloatArray())
        .isEqualTo(ArrayMath.scale(DATA, 2).toFloatArray());
    assertThat(Probes.namesIn(folder.toString())).hasSize(2);
  }

  @Test
  void twixreadTakesAPulseqScanAndKeepsThePatientsNameToItself(@TempDir Path folder)
      throws IOException {
    int start = 160;
    int readout = start + 4;
    int end = readout + 192 + 32 + 8;
    ByteBuffer twix = ByteBuffer.allocate(end + 192).order(ByteOrder.LITTLE_ENDIAN);
    twix.putInt(4, 1).putLong(16, start).putInt(start, readout - start);
    twix.put(32, "Doe".getBytes(US_ASCII)).put(96, "gre".getBytes(US_ASCII));
    // One sample of one channel, and then the end mark with nothing after it.
    twix.putShort(readout + 48, (short) 1).putShort(readout + 50, (short) 1).putFloat(end - 8, 7);
    twix.putLong(end + 40, 1);
    String file = Files.write(folder.resolve("scan.dat"), twix.array()).toString();

    StringWriter text = new StringWriter();
    String out = folder.resolve("out").toString();
    assertThat(Bart.main(List.of("twixread", "-A", file, out), text, text)).as("%s", text).isZero();
    assertThat(text.toString()).contains("Protocol: gre").doesNotContain("Doe");
    assertThat(ArrayFiles.read(Path.of(out)).toFloatArray()).containsExactly(7, 0);
  }

  @Test
  void refusesTheWrongNumberOfInputs() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Bart.run("fmac {} {} {out}", DATA))
        .withMessageContaining("has 2 {}")
        .withMessageContaining("1 arrays");
  }

  @Test
  void splitsLinesAtSpacesOutsideQuotes() {
    assertThat(Words.split(" pics -R W:7:0:.001\t'a b'\"c\" '' é "))
        .isEqualTo(List.of("pics", "-R", "W:7:0:.001", "a bc", "", "é"));
    assertThatIllegalArgumentException().isThrownBy(() -> Words.split("show 'a"));
  }
}
