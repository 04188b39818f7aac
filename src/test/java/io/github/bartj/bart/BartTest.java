package io.github.bartj.bart;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.bartj.array.ArrayMath;
import io.github.bartj.array.Axis;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Shape;
import io.github.bartj.io.ArrayFiles;
import io.github.bartj.testing.BartExecutable;
import java.io.IOException;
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
