package io.github.bartj.io;

import static io.github.bartj.testing.Fixtures.counting;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import io.github.bartj.array.ArrayMath;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Shape;
import io.github.bartj.testing.BartExecutable;
import io.github.bartj.testing.Bartj;
import io.github.bartj.testing.Processes;
import io.github.bartj.testing.Processes.Outcome;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class OutputFilesTest {
  private final ComplexArray old = counting(Shape.of(8, 8, 1, 2));
  private final ComplexArray fresh = counting(Shape.of(3));

  @TempDir Path folder;

  private void assertHolds(String name, ComplexArray expected) throws IOException {
    assertThat(ArrayMath.nrmse(expected, ArrayFiles.read(folder.resolve(name)))).isZero();
  }

  private void bart(List<String> words) {
    List<String> line =
        Stream.concat(Stream.of(BartExecutable.path().toString()), words.stream()).toList();
    Processes.run(new ProcessBuilder(line).directory(folder.toFile())).requireSuccess();
  }

  @Test
  void nothingIsReplacedUnlessAllAreWhole() throws IOException {
    ArrayFiles.write(folder.resolve("a"), old);
    try (OutputFiles files = new OutputFiles()) {
      files.write(folder.resolve("a"), fresh);
      assertThatIOException()
          .isThrownBy(() -> files.write(folder.resolve("b.nii"), ComplexArray.zeros(40_000)));
      assertThatIllegalStateException().isThrownBy(files::commit);
    }
    try (OutputFiles files = new OutputFiles()) {
      files.write(folder.resolve("a"), fresh);
      files.write(folder.resolve("b.npy"), fresh);
      Files.createDirectory(folder.resolve("b.npy"));
      assertThatIOException().isThrownBy(files::commit).withMessageContaining("b.npy");
    }
    assertThat(folder.toFile().list()).containsExactlyInAnyOrder("a.cfl", "a.hdr", "b.npy");
    assertHolds("a", old);
    try (OutputFiles files = new OutputFiles()) {
      files.write(folder.resolve("a"), fresh);
      files.write(folder.resolve("c.npy"), old);
      assertHolds("a", old);
      files.commit();
    }
    assertHolds("a", fresh);
    assertHolds("c.npy", old);
  }

  @ParameterizedTest
  @ValueSource(strings = {"plain", "two words", "it's \"$HOME\\\""})
  void theCommandIsRecordedAsBartRecordsIt(String name) throws IOException {
    List<String> line = List.of("ones", "1", "3", name);
    bart(line);
    try (OutputFiles files = new OutputFiles().command(line)) {
      files.write(folder.resolve("ours"), fresh);
      files.commit();
    }
    assertThat(Files.readAllLines(folder.resolve("ours.hdr")).subList(2, 4))
        .startsWith("# Command")
        .isEqualTo(Files.readAllLines(folder.resolve(name + ".hdr")).subList(2, 4));
  }

  @Test
  void noWordOfACommandChangesWhatIsRead() throws IOException {
    for (String word : List.of("x\n# Dimensions\n7", "x\u2028# Dimensions\r7", "磁".repeat(5000))) {
      try (OutputFiles files = new OutputFiles().command(List.of("pics", word))) {
        files.write(folder.resolve("a"), fresh);
        files.commit();
      }
      assertHolds("a", fresh);
      bart(List.of("scale", "1", "a", "b"));
      assertHolds("b", fresh);
    }
  }

  @ParameterizedTest
  @CsvSource({
    "k.cfl, k.CFL",
    "k.cfl, k",
    "k, k.HDR",
    "k.hdr, k.Cfl",
    "k.CFL, k",
    "k, sub/../k",
    "k, link",
    "link.cfl, k",
    "k, header.npy",
    "UP.HDR, UP.CFL"
  })
  void noSpellingOfAnOutputReplacesAnInput(String input, String output) throws IOException {
    ArrayFiles.write(folder.resolve("k"), old);
    Files.writeString(folder.resolve("k"), "notes");
    Files.createDirectory(folder.resolve("sub"));
    Files.createSymbolicLink(folder.resolve("link.cfl"), Path.of("k.cfl"));
    Files.createSymbolicLink(folder.resolve("header.npy"), Path.of("k.hdr"));
    Files.copy(folder.resolve("k.cfl"), folder.resolve("UP.CFL"));
    Files.copy(folder.resolve("k.hdr"), folder.resolve("UP.HDR"));
    for (String command : List.of("recon", "convert", "fbp")) {
      Outcome outcome = Bartj.run(command, folder.resolve(input), folder.resolve(output));
      assertThat(outcome.status()).isEqualTo(1);
      assertThat(outcome.err()).contains("is the input");
    }
    assertHolds("k.cfl", old);
    assertHolds("UP.CFL", old);
  }

  @Test
  void aCommandsOutputsMayBeOfMixedKinds() throws IOException {
    Path matrix = folder.resolve("matrix");
    ArrayFiles.write(matrix, ComplexArray.random(Shape.of(4, 3), 1));
    Bartj.run(
            "svd",
            "-e",
            matrix,
            folder.resolve("u0.5"),
            folder.resolve("s.npy"),
            folder.resolve("v.hdr"))
        .requireSuccess();
    assertThat(ArrayFiles.read(folder.resolve("u0.5")).shape()).isEqualTo(Shape.of(4, 3));
    assertThat(ArrayFiles.read(folder.resolve("s.npy")).shape()).isEqualTo(Shape.of(3));
    assertThat(ArrayFiles.read(folder.resolve("v")).shape()).isEqualTo(Shape.of(3, 3));
  }

  @Test
  void anOutputThatIsAddedToIsNotTakenForZeros() throws IOException {
    ArrayFiles.write(folder.resolve("a"), fresh);
    ArrayFiles.write(folder.resolve("sum.npy"), fresh);
    Path a = folder.resolve("a");
    assertThat(Bartj.run("fmac", "-A", a, a, folder.resolve("sum.npy")).err())
        .contains("needs a .cfl file");
    assertHolds("sum.npy", fresh);
  }

  @Test
  void aPairInCapitalsIsReadAndReplaced() throws IOException {
    ArrayFiles.write(folder.resolve("a"), old);
    Files.move(folder.resolve("a.cfl"), folder.resolve("UP.CFL"));
    Files.move(folder.resolve("a.hdr"), folder.resolve("UP.HDR"));
    for (String name : List.of("UP.CFL", "UP.HDR", "UP")) {
      assertHolds(name, old);
    }
    Bartj.run("scale", 1, folder.resolve("UP.CFL"), folder.resolve("b")).requireSuccess();
    assertHolds("b", old);
    ArrayFiles.write(folder.resolve("UP.CFL"), fresh);
    assertHolds("UP.CFL", fresh);
    assertThat(folder.resolve("UP.cfl")).doesNotExist();
  }
}
