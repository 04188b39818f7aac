package io.github.bartj.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.bartj.testing.Processes.Outcome;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Runs scripts/bartj as a shell's user does. */
class LauncherIT {
  @RegisterExtension final Toolbox toolbox = new Toolbox(Path.of("scripts/bartj"));

  private Outcome shell(String script) {
    return toolbox.run(script);
  }

  @Test
  void actsAsTheProgramThatItsLinkIsNamedFor() {
    assertThat(shell("bart version; bitmask 0 1 3")).isEqualTo(new Outcome(0, "v1.0.00\n11\n", ""));
    assertThat(shell("bart version -t v9.0.00").status()).isEqualTo(1);
  }

  @Test
  void startsFromItsAheadOfTimeCache() {
    String loaded =
        shell("BARTJ_JAVA_OPTIONS='-XX:AOTMode=on -Xlog:class+load' bart version")
            .requireSuccess()
            .out();
    assertThat(loaded).contains("command.Dispatcher source: shared objects file");
    assertThat(loaded).doesNotContain("jdk.incubator.vector", "javax.imageio");
  }

  @Test
  void refusesEmptyAndUndefinedData() {
    shell(
            """
            "$STOCK" zeros 4 32 32 1 4 zero; "$STOCK" ones 4 32 32 1 4 maps
            "$STOCK" scale 1 maps nan; printf '\\0\\0\\300\\177' | dd of=nan.cfl conv=notrunc status=none
            for line in 'ecalib zero' 'ecalib nan' 'pics nan maps' 'nlinv nan'; do
              if bartj $line out || test -e out.hdr; then echo "$line was accepted"; exit 1; fi
            done
            """)
        .requireSuccess();
  }

  @Test
  void carriesArraysThroughPipesAndLoops() {
    shell(
            """
            bart phantom -x16 -s3 - | bart fft -u 3 - - | bart -l8 -e3 scale 2 - ours
            "$STOCK" phantom -x16 -s3 a; "$STOCK" fft -u 3 a b; "$STOCK" scale 2 b theirs
            "$STOCK" nrmse -t1e-6 theirs ours
            """)
        .requireSuccess();
  }

  @Test
  void passesNamesAndNumbersUntouchedInAnyLocale() {
    shell(
            """
            for locale in C de_DE.UTF-8; do
              run() { env LC_ALL=$locale bartj "$@"; }
              run phantom -x16 -s2 -k 'Schädel k.npy'
              run ecalib -m1 -r12 'Schädel k.npy' '@tête maps'
              run pics -R W:7:0:.001 -i5 'Schädel k.npy' '@tête maps' "Bild für $locale"
              run scale 1 'Schädel k.npy' k
              "$STOCK" pics -R W:7:0:.001 -i5 k '@tête maps' expected
              "$STOCK" nrmse -t1e-4 expected "Bild für $locale"
            done
            """)
        .requireSuccess();
  }

  @Test
  void runsOneOfBartsScriptsUnchanged() {
    shell(
            """
            BARTJ_NUFFT=bart bash "$SOURCE/scripts/radial_dcf.sh"
            "$STOCK" nufft -a traj ksp_filt expected
            "$STOCK" nrmse -t1e-5 expected img_filt
            test -s img_pics_dcf_i3.cfl
            """)
        .requireSuccess();
  }

  @Test
  void runsASourceFileAndJshellWithTheLibrary() throws IOException {
    Files.writeString(
        toolbox.folder().resolve("Size.java"),
        """
        import io.github.bartj.array.*;
        import io.github.bartj.internal.VectorModule;
        import io.github.bartj.tools.Tools;

        void main(String[] arguments) {
          IO.println(Tools.phantom().size(8).run() + arguments[0] + VectorModule.isAvailable());
        }
        """);
    assertThat(shell("bartj java Size.java ' é '"))
        .isEqualTo(new Outcome(0, "ComplexArray[8x8 on cpu] é true\n", ""));
    assertThat(
            shell("bartj shell - <<<'System.out.print(ArrayMath.norm(Tools.ones(9).run()))'").out())
        .isEqualTo("3.0");
  }

  @Test
  void explainsThatAnOldJavaWillNotDo() {
    Outcome outcome =
        shell(
            """
            mkdir -p old/bin; ln -s /bin/false old/bin/java
            echo 'JAVA_VERSION="21.0.4"' >old/release
            BARTJ_JAVA_HOME=old bartj version || exit
            """);
    assertThat(outcome.status()).isEqualTo(1);
    assertThat(outcome.err()).contains("Java 25 or later", "21.0.4").hasLineCount(1);
  }
}
