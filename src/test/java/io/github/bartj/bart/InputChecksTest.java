package io.github.bartj.bart;

import static io.github.bartj.bart.Probes.failure;
import static io.github.bartj.bart.Probes.namesIn;
import static io.github.bartj.bart.Probes.values;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.bartj.array.Complex;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Shape;
import io.github.bartj.io.ArrayFiles;
import io.github.bartj.testing.Bartj;
import io.github.bartj.testing.Processes.Outcome;
import java.io.IOException;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Timeout(120)
class InputChecksTest {
  private static ComplexArray random(String shape) {
    long[] sizes = Stream.of(shape.split("x", -1)).mapToLong(Long::parseLong).toArray();
    return ComplexArray.random(Shape.of(sizes), 1);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          pics {} {} {out} | 32x32x1x4 16x32x1x4 | size 32 along READ (axis 0), but sensitivities (16x32x1x4) has 16
          pics {} {} {out} | 8x8x1x4 8x8x1x3 | size 4 along COIL (axis 3)
          pics -t {} {} {} {out} | 3x8x5 1x8x6x2 8x8x1x2 | size 6 along PHASE2 (axis 2)
          ecalib -r4 -k6 {} {out} | 32x32x1x4 | size 6 along READ (axis 0), but the calibration region has only 4
          ecalib -k3 {} {out} | 16x16 | fewer coils along COIL (axis 3)
          ecalib -k3 {} {out} | 24x24x1x2 | finds no null space
          nufft {} {} {out} | 2x8x5 8x8 | size 2 along READ (axis 0), which must be 3
          nufft -a {} {} {out} | 3x8x5 1x7x5 | size 8 along PHASE1 (axis 1)
          nlinv -i1 --ksens-dims 32:32:1 {} {out} | 16x16x1x2 | (32x32x1) must not be larger than their maps
          nlinv -i1 --ksens-dims 64:64:1 -x8:8:1 -t {} {} {out} | 3x8x5 1x8x5x2 | must not be larger than their maps
          fmac {} {} {out} | 4x3 4x2 | or one of them 1
          join 0 {} {} {out} | 4x3 4x2 | size 3 along PHASE1 (axis 1)
          slice 1 3 {} {out} | 4x3 | positions 0 to 2 along PHASE1 (axis 1), not 3
          extract 0 2 9 {} {out} | 4x3 | no range from 2 up to 9
          transpose 0 16 {} {out} | 4x3 | no axis 16
          measure {} {} | 4x3 4x2 | along PHASE1 (axis 1)
          scale 2 {} {} | 4x3 4x3 | Put {out} there
          """)
  void aMistakeIsNamedAndTheNextCallWorks(String line, String shapes, String message) {
    ComplexArray[] inputs =
        Stream.of(shapes.split(" ", -1)).map(InputChecksTest::random).toArray(ComplexArray[]::new);
    assertThat(failure(line, inputs)).hasMessageContaining(message);
    assertThat(values("scale 1 {} {out}", inputs[0])).isEqualTo(inputs[0].toFloatArray());
  }

  @Test
  void valuesThatCanOnlyGiveNanAreRefused() {
    ComplexArray maps = random("8x8x1x2");
    ComplexArray kspace = maps.copy().set(new Complex(0, Double.NaN), 5, 6, 0, 1);
    ComplexArray trajectory = random("3x8x5").set(new Complex(1 / 0.0, 0), 1, 7, 2);
    ComplexArray zeros = ComplexArray.zeros(maps.shape());
    assertThat(failure("pics {} {} {out}", kspace, maps)).hasMessageContaining("[5, 6, 0, 1]");
    assertThat(failure("nufft {} {} {out}", trajectory, maps)).hasMessageContaining("[1, 7, 2]");
    assertThat(failure("pics {} {} {out}", zeros, maps)).hasMessageContaining("all zeros");
    assertThat(
            failure(
                "rtnlinv -t {} {} {out}", ComplexArray.zeros(trajectory.shape()), random("1x8x5")))
        .hasMessageContaining("gives no image size");
    for (String line : new String[] {"ecalib {} {out}", "nlinv {} {out}", "cc {} {out}"}) {
      assertThat(failure(line, kspace)).hasMessageContaining("[5, 6, 0, 1]");
      assertThat(failure(line, zeros)).hasMessageContaining("all zeros");
    }
  }

  /** Whichever engine the command line picks. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          pics data short | (?is).*READ.*
          ecalib -r4 -k6 data | (?s)(?=.*\\b4\\b).*\\b6\\b.*
          pics nan data | (?s).*5, 6, 0, 1.*
          ecalib nan | (?s).*5, 6, 0, 1.*
          nlinv nan | (?s).*5, 6, 0, 1.*
          pics zeros data | (?s).*zero.*
          ecalib zeros | (?s).*zero.*
          nlinv zeros | (?s).*zero.*
          """)
  void theCommandLineRefusesThemAndWritesNothing(String line, String message, @TempDir Path folder)
      throws IOException {
    ComplexArray data = random("32x32x1x2");
    ArrayFiles.write(folder.resolve("data"), data);
    ArrayFiles.write(folder.resolve("short"), random("16x32x1x2"));
    ArrayFiles.write(folder.resolve("zeros"), ComplexArray.zeros(data.shape()));
    ArrayFiles.write(folder.resolve("nan"), data.set(new Complex(Double.NaN, 0), 5, 6, 0, 1));
    Outcome outcome =
        Bartj.run(
            Stream.of((line + " out").split(" ", -1))
                .map(word -> word.matches("data|short|zeros|nan|out") ? folder.resolve(word) : word)
                .toArray());
    assertThat(outcome.status()).isNotZero();
    assertThat(outcome.err().replace(folder + "/zeros", "")).matches(message);
    assertThat(namesIn(folder.toString())).hasSize(8);
  }
}
