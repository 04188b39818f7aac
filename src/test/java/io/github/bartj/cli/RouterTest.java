package io.github.bartj.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.github.bartj.array.ArrayMath;
import io.github.bartj.array.Axis;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Shape;
import io.github.bartj.bart.Bart;
import io.github.bartj.cli.command.Main;
import io.github.bartj.io.ArrayFiles;
import io.github.bartj.testing.BartExecutable;
import io.github.bartj.testing.Bartj;
import io.github.bartj.testing.ForkedJvm;
import io.github.bartj.testing.Processes;
import io.github.bartj.testing.Routed;
import io.github.bartj.testing.Scan;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What surrounds a fast path: its words, its messages and its files. */
class RouterTest {
  private static final Pattern FIGURE =
      Pattern.compile("(?m)^(Inverse scaling of the data|#It \\d+|#\\d+): (\\S+)");

  private final Scan scan = Scan.of(Shape.of(20, 24));

  @TempDir Path folder;

  @BeforeEach
  void writeTheScan() throws IOException {
    ArrayFiles.write(folder.resolve("k"), scan.kspace());
    ArrayFiles.write(folder.resolve("s"), scan.maps());
  }

  @Test
  void aLineMayBeginWithBart() {
    assertThat(ArrayMath.nrmse(pics("pics -i3").output(), pics("bart pics -i3").output())).isZero();
  }

  @ParameterizedTest
  @CsvSource({
    "-d5 -r0.01, 5",
    "-d5 -l1 -r0.01, 5",
    "-d5 --ist -l1 -r0.01, 5",
    "-d4 -l1 -r0.01, 1",
    "-d3, 1",
    "-d2, 0"
  })
  void printsTheExecutablesFiguresAtItsLevels(String options, int count) {
    List<String> command =
        List.of((BartExecutable.path() + onFiles(" pics -i4 " + options + " @k @s @x")).split(" "));
    var expected =
        FIGURE
            .matcher(Processes.run(new ProcessBuilder(command)).requireSuccess().err())
            .results()
            .toList();
    var found = FIGURE.matcher(pics("pics -i4 " + options).text()).results().toList();
    assertThat(found).hasSize(count).hasSameSizeAs(expected);
    for (int i = 0; i < count; i++) {
      assertThat(found.get(i).group(1)).isEqualTo(expected.get(i).group(1));
      assertThat(Double.parseDouble(found.get(i).group(2)))
          .isCloseTo(Double.parseDouble(expected.get(i).group(2)), within(1e-4));
    }
  }

  @Test
  void messagesGoToAWriterInsteadOfTheResult() {
    StringWriter messages = new StringWriter();
    Router router = Router.create().printingTo(new PrintWriter(messages));
    String line = "pics -d4 -i2 -C1 -R T:3:0:0.01 {} {} {out}";
    assertThat(router.run(line, scan.kspace(), scan.maps()).text()).isEmpty();
    assertThat(messages.toString().lines()).hasSize(4).anyMatch(text -> text.contains("residual"));
    assertThat(pics("pics -R T:3:0:0.01").text()).isEmpty();
  }

  @Test
  void recordsTheCommandInTheHeaderAsBartDoes() throws IOException {
    String line = onFiles("pics -S -i2 @k @s @x");
    Processes.run(new ProcessBuilder((BartExecutable.path() + " " + line).split(" ")))
        .requireSuccess();
    List<String> expected = Files.readAllLines(folder.resolve("x.hdr")).subList(0, 4);
    Routed.run(line).close();
    assertThat(expected).contains("# Command");
    assertThat(Files.readAllLines(folder.resolve("x.hdr")))
        .containsSequence(expected)
        .contains("bartj");
  }

  /** The limit on a file's size stands for a full disk: the image fits it, and the maps do not. */
  @Test
  void anOutputThatCannotBeWrittenLeavesTheOthersAsTheyWere() throws IOException {
    ArrayFiles.write(folder.resolve("k"), Scan.of(Shape.of(64, 64)).kspace());
    ArrayFiles.write(folder.resolve("x"), ComplexArray.ones(Shape.of(3)));
    ProcessBuilder nlinv =
        ForkedJvm.of(Main.class).builder(onFiles("nlinv -i1 @k @x @maps").split(" "));
    List<String> limited =
        new ArrayList<>(List.of("bash", "-c", "ulimit -f 64 && exec \"$@\"", "-"));
    limited.addAll(nlinv.command());
    Processes.Outcome outcome = Processes.run(nlinv.command(limited));
    assertThat(outcome.status()).isEqualTo(1);
    assertThat(outcome.err().lines()).singleElement().asString().contains("maps.cfl");
    assertThat(ArrayFiles.read(folder.resolve("x")).shape()).isEqualTo(Shape.of(3));
    assertThat(folder.resolve("maps.cfl")).doesNotExist();
  }

  @Test
  void takesAndWritesCooFiles() {
    Bart.run(onFiles("copy @k @k.coo")).close();
    Routed.run(onFiles("pics -i3 @k.coo @s @x.coo")).close();
    assertThat(
            ArrayMath.nrmse(
                pics("pics -i3").output(), Bart.run(onFiles("copy @x.coo {out}")).output()))
        .isZero();
  }

  @Test
  void estimatesAScanWhoseFirstSliceIsEmpty() throws IOException {
    ComplexArray slices = scan.kspace().broadcast(scan.kspace().shape().with(Axis.SLICE, 3)).copy();
    Object[] line = onFiles("estimate --json pics -l1 -r0.01 @slices @s @x").split(" ");
    ArrayFiles.write(folder.resolve("slices"), slices);
    String whenFull = Bartj.run(line).requireSuccess().out();
    slices.slice(Axis.SLICE, 0).fill(0, 0);
    ArrayFiles.write(folder.resolve("slices"), slices);
    assertThat(fixedBytes(Bartj.run(line).requireSuccess().out()))
        .isCloseTo(fixedBytes(whenFull), within(fixedBytes(whenFull) / 10));
  }

  @Test
  void estimatesASolveWithABasis() throws IOException {
    ArrayFiles.write(folder.resolve("k"), Scan.of(Shape.of(20, 24).with(Axis.ECHO, 5)).kspace());
    ArrayFiles.write(folder.resolve("b"), ComplexArray.random(Shape.of(1, 1, 1, 1, 1, 5, 2), 1));
    Object[] line = onFiles("estimate pics -B @b @k @s @x").split(" ");
    assertThat(Bartj.run(line).requireSuccess().out()).contains("CartesianSense", "The peak is");
  }

  private static long fixedBytes(String json) {
    return Long.parseLong(json.replaceFirst("(?s).*\"fixedBytes\": ?(\\d+).*", "$1"));
  }

  private Bart.Result pics(String line) {
    return Routed.run(line + " {} {} {out}", scan.kspace(), scan.maps());
  }

  private String onFiles(String line) {
    return line.replace("@", folder + "/");
  }
}
