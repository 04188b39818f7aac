package io.github.bartj.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.github.bartj.testing.BartExecutable;
import io.github.bartj.testing.Processes;
import io.github.bartj.testing.Processes.Outcome;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs scripts/bartj as a shell's user does. */
class LauncherIT {
  @TempDir Path temporary;
  private Path folder;

  @BeforeEach
  void makeLinks() throws IOException {
    folder = Files.createDirectory(temporary.resolve("my toolbox"));
    for (String name : new String[] {"bartj", "bart", "bitmask"}) {
      Files.createSymbolicLink(folder.resolve(name), Path.of("scripts/bartj").toAbsolutePath());
    }
  }

  /** JUnit would warn about each. */
  @AfterEach
  void removeLinks() {
    shell("find . -type l -delete").requireSuccess();
  }

  private Outcome shell(String script) {
    ProcessBuilder bash = new ProcessBuilder("bash", "-eo", "pipefail", "-c", script);
    bash.environment().put("PATH", folder + ":" + System.getenv("PATH"));
    bash.environment().put("BART_TOOLBOX_PATH", folder.toString());
    bash.environment().put("SOURCE", BartExecutable.cache().resolve("bart-1.0.00").toString());
    bash.environment().put("STOCK", BartExecutable.path().toString());
    return Processes.run(bash.directory(folder.toFile()));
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
    assertThat(loaded).contains("cli.Dispatcher source: shared objects file");
    assertThat(loaded).doesNotContain("jdk.incubator.vector", "javax.imageio");
  }

  @Test
  void compilesVectorKernelsOnlyForAJobThatRepaysIt() {
    String report =
        shell(
                """
                "$STOCK" phantom -x64 -s4 -k k; "$STOCK" ecalib -m1 k maps >log
                "$STOCK" pics -S -l2 -r0.1 -i50 k maps expected >log
                for iterations in 50 5000; do
                  BARTJ_JAVA_OPTIONS=-Xlog:class+load:file=classes \\
                    bartj --explain pics -S -l2 -r0.1 -i$iterations k maps image 2>&1
                  "$STOCK" nrmse -t1e-4 expected image >log
                  grep -q FloatVector classes && echo vectors || echo primitives
                done
                """)
            .requireSuccess()
            .out();
    String route = "bartj: pics ran in the Java engine";
    assertThat(report.lines()).containsExactly(route, "primitives", route, "vectors");
  }

  @Test
  void refusesEmptyAndUndefinedDataInASmallJobToo() {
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
  void servesBartsPythonWrapper() {
    assumeTrue(shell("python3 -c 'import numpy'").status() == 0, "NumPy is not installed");
    shell(
            """
            PYTHONDONTWRITEBYTECODE=1 PYTHONPATH="$SOURCE/python" python3 - <<'END'
            import numpy as np
            from bart import bart
            x = np.arange(12).reshape(3, 4) * (1 + 2j)
            assert np.allclose(bart(1, "fft -n 3", x), np.fft.fft2(x), atol=1e-4)
            assert bart(1, "fft -Z 3", x) is None and bart.ERR != 0
            END
            """)
        .requireSuccess();
  }

  @Test
  void runsASourceFileAndJshellWithTheLibrary() throws IOException {
    Files.writeString(
        folder.resolve("Size.java"),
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
            BARTJ_JAVA_HOME=old bartj version
            """);
    assertThat(outcome.status()).isEqualTo(1);
    assertThat(outcome.err()).contains("Java 25 or later", "21.0.4").hasLineCount(1);
  }
}
