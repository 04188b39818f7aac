package io.github.bartj.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.bartj.array.ArrayMath;
import io.github.bartj.array.Axis;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Shape;
import io.github.bartj.cli.command.Main;
import io.github.bartj.cli.command.OwnCommands;
import io.github.bartj.io.ArrayFiles;
import io.github.bartj.testing.BartExecutable;
import io.github.bartj.testing.Bartj;
import io.github.bartj.testing.ForkedJvm;
import io.github.bartj.testing.Processes;
import io.github.bartj.testing.Processes.Outcome;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import javax.imageio.ImageIO;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class CommandLineTest {
  @TempDir Path folder;
  @AutoClose final ComplexArray array = ComplexArray.random(Shape.of(6, 5), 1);

  private Path saved(String name) throws IOException {
    ArrayFiles.write(folder.resolve(name), array);
    return folder.resolve(name);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"version", "--version version", "bitmask 0 1 3", "fft -h", "pics -Rh", "calc -L"})
  void printsWhatBartPrints(String line) {
    List<String> command = new ArrayList<>(List.of(line.split(" ")));
    Outcome ours = Bartj.run(command.toArray());
    command.addFirst(BartExecutable.path().toString());
    Outcome theirs = Processes.run(new ProcessBuilder(command));
    assertThat(ours.out()).isNotEmpty().isEqualTo(theirs.out());
    assertThat(ours.status()).isEqualTo(theirs.status());
  }

  @ParameterizedTest
  @CsvSource({
    "nosuchcommand, nosuchcommand",
    "fft -Z 1 a b, Usage",
    "fft 1 absent.npy, Usage",
    "fft 1 absent b, absent",
    "fft 1 absent.npy b, absent.npy: no such file",
    "nosuchcommand a.npy, nosuchcommand",
    "selftest --bogus, --bogus",
    "recon --lambda x a b, see `bartj recon --help`",
    "estimate recon --bogus a b, --bogus",
    "estimate recon -h, bartj help recon",
    "estimate convert a b.npy, is not one of",
    "pics absent absent nowhere/image, there is no folder",
    "java Script.java, launcher"
  })
  void failsWithAStatusAndTheCause(String line, String cause) {
    Outcome outcome = Bartj.run((Object[]) line.split(" "));
    assertThat(outcome.status()).isNotZero();
    assertThat(outcome.err()).contains(cause).doesNotContain("\tat ");
  }

  @ParameterizedTest
  @CsvSource({
    "in, out",
    "in.cfl, out.cfl",
    "in.hdr, out.npy",
    "in.npy, out.ra",
    "é à.npy, ü ö.npy"
  })
  void takesAnyKnownFormatForBartsCommands(String in, String out) throws IOException {
    Bartj.run("fft", "3", saved(in), "-ui", folder.resolve(out)).requireSuccess();
    try (ComplexArray expected = BartExecutable.output("fft -ui 3 {} {out}", array);
        ComplexArray found = ArrayFiles.read(folder.resolve(out))) {
      assertThat(ArrayMath.nrmse(expected, found)).isLessThan(1e-6);
    }
    assertThat(folder.resolve(out + ".hdr").toFile().exists()).isEqualTo(out.equals("out"));
  }

  @Test
  void tellsInputsFromOutputsAmongOptionalAndRepeatedArguments() throws IOException {
    Path in = saved("in.npy");
    Path out = saved("out.npy");
    Bartj.run("join", "2", in, saved("other"), in, out).requireSuccess();
    Bartj.run("fmac", "-s4", out, out).requireSuccess();
    Bartj.run("slice", "1", "2", "2", "0", out, out).requireSuccess();
    try (ComplexArray expected = ArrayMath.scale(array.slice(Axis.PHASE1, 2), 3);
        ComplexArray found = ArrayFiles.read(out)) {
      assertThat(ArrayMath.nrmse(expected, found)).isLessThan(1e-6);
    }
    assertThat(Bartj.run("show", "-d1", in).out()).isEqualTo("5\n");
  }

  @Test
  void leavesNamesThatAreNotArraysToBart() throws IOException {
    Bartj.run("toimg", saved("in.npy"), folder.resolve("picture.png")).requireSuccess();
    assertThat(folder.resolve("picture.png")).isNotEmptyFile();
  }

  @Test
  void givesBothLengthsOfACutFile() throws IOException {
    Files.write(saved("in.cfl"), new byte[16]);
    Outcome outcome = Bartj.run("pics", folder.resolve("in"), saved("maps"), folder.resolve("out"));
    assertThat(outcome.status()).isNotZero();
    assertThat(outcome.err()).contains("16", "240");
    assertThat(folder.resolve("out.hdr")).doesNotExist();
  }

  @Test
  void saysWhereACommandRan() {
    assertThat(Bartj.run("--explain", "version").err()).contains("version ran in embedded BART");
    assertThat(ForkedJvm.of(Main.class).env("BARTJ_EXPLAIN", "1").run("version").err())
        .contains("BARTJ_EXPLAIN=1", "on, off");
  }

  @Test
  void listsItsOwnCommandsAndKnowsEach() {
    String help = Bartj.run("help").requireSuccess().out();
    for (String name : OwnCommands.parser().getSubcommands().keySet()) {
      assertThat(help).contains(name);
      assertThat(Bartj.run("help", name).requireSuccess().out()).contains("bartj " + name);
    }
  }

  @Test
  void demonstratesAReconstructionThatBeatsZeroFilling() throws IOException {
    Path picture = folder.resolve("demo.png");
    String report = Bartj.run("demo", picture).requireSuccess().out();
    assertThat(report).containsPattern("is 0\\.0[0-4]\\d, against 0\\.3\\d\\d ");
    assertThat(ImageIO.read(picture.toFile()).getWidth()).isEqualTo(3 * 256);
  }

  @Test
  void passesItsSelfTest() {
    assertThat(Bartj.run("selftest").requireSuccess().out()).contains("All checks passed");
  }
}
