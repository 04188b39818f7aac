package io.github.bartj;

import static io.github.bartj.testing.BartExecutable.cache;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.within;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.github.bartj.array.ArrayMath;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.bart.Bart;
import io.github.bartj.cli.Router;
import io.github.bartj.cli.command.Main;
import io.github.bartj.internal.Settings;
import io.github.bartj.internal.backend.CoreReport;
import io.github.bartj.internal.backend.Libraries;
import io.github.bartj.io.ArrayFiles;
import io.github.bartj.testing.BartExecutable;
import io.github.bartj.testing.Bartj;
import io.github.bartj.testing.ForkedJvm;
import io.github.bartj.testing.Levels;
import io.github.bartj.testing.Processes;
import io.github.bartj.testing.Processes.Outcome;
import io.github.bartj.testing.SharedData;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.BiFunction;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Which library serves, in JVMs that find different ones. */
class BackendsTest {
  private static final Path INSTALLED = cache().resolve("env/lib");

  private static double executablesError;

  @TempDir Path folder;

  @BeforeAll
  static void runTheExecutable() {
    ComplexArray phantom = Reconstruction.phantom();
    executablesError = Reconstruction.error(BartExecutable::output, phantom, phantom);
  }

  /** Reconstructs, and prints the error and what computed, in the form of the core's report. */
  static final class Reconstruction {
    private Reconstruction() {}

    static void main(String[] files) throws IOException {
      ComplexArray full = files.length > 0 ? ArrayFiles.read(Path.of(files[0])) : phantom();
      ComplexArray kspace = files.length > 0 ? ArrayFiles.read(Path.of(files[1])) : full;
      System.out.println("error\t" + error(Reconstruction::run, full, kspace));
      run("nufft -a {} {} {out}", run("traj -r -x8 -y3 {out}"), run("ones 3 1 8 3 {out}"));
      System.out.println(CoreReport.read().text());
      System.out.println(Backends.report());
    }

    static ComplexArray phantom() {
      return run("phantom -x24 -s4 -k {out}");
    }

    static double error(
        BiFunction<String, ComplexArray[], ComplexArray> bart,
        ComplexArray full,
        ComplexArray kspace) {
      ComplexArray maps = bart.apply("ecalib -m1 -r20 {} {out}", new ComplexArray[] {kspace});
      ComplexArray image =
          bart.apply("pics -S -l2 -r0.01 {} {} {out}", new ComplexArray[] {kspace, maps});
      ComplexArray expected = run("rss 8 {} {out}", run("fft -iu 7 {} {out}", full));
      return ArrayMath.nrmse(expected, run("cabs {} {out}", image));
    }

    private static ComplexArray run(String line, ComplexArray... inputs) {
      return Bart.run(line, inputs).output();
    }
  }

  /** Prints how far a fast path is from embedded BART, and the report. */
  static final class FastPath {
    private FastPath() {}

    static void main() {
      ComplexArray kspace = Reconstruction.run("phantom -x16 -s2 -k {out}");
      ComplexArray maps = ComplexArray.random(kspace.shape(), 1);
      String line = "pics -S -l2 -r0.1 -i5 {} {} {out}";
      ComplexArray image = Router.reportingTo(System.out::println).run(line, kspace, maps).output();
      System.out.println(
          "error\t" + ArrayMath.nrmse(Reconstruction.run(line, kspace, maps), image));
      System.out.println(Backends.report());
    }
  }

  @Test
  void anInstalledMklServesEveryRoutineAndEveryPlan() {
    CoreReport report = run(fork(Reconstruction.class));
    assertServedBy(report, "mkl", "mkl");
    assertThat(report.text())
        .containsPattern("blas +openblas +not needed")
        .contains("libmkl_rt", "FINUFFT's FFT: mkl", "the last nufft ran on FINUFFT");
  }

  @Test
  void withoutMklOpenblasAndFftwServe() throws IOException {
    Files.writeString(folder.resolve("libmkl_rt.so"), "a broken download");
    // The executables' environment has no MKL.
    Path others = cache().resolve("peer-env/lib");
    CoreReport report =
        run(
            fork(Reconstruction.class)
                .env("BARTJ_LIBRARY_PATH", folder + ":" + others)
                .env("BARTJ_FINUFFT_LIBRARY", Backends.report().libraries().getLast().path())
                .env("BARTJ_CACHE", folder.toString()));
    assertServedBy(report, "openblas", "fftw");
    assertThat(report.text())
        .containsPattern("mkl +unavailable .*libmkl_rt.so: file too short")
        .contains("FINUFFT's FFT: fftw");
    assertThat(folder).isDirectoryContaining("glob:**/fftw-*.wisdom");
  }

  @Test
  void aPartialLibraryHasItsGapsFilled() {
    String blasAlone = cache().resolve("fallbacks/lib/libblas.so.3").toString();
    CoreReport report = run(fork(Reconstruction.class).env("BARTJ_BLAS_LIBRARY", blasAlone));
    assertThat(report.lines("routine"))
        .contains(List.of("cgemv", blasAlone, "1"), List.of("cheev", "mkl", "1"));
    assertThat(error(report)).isCloseTo(executablesError, within(1e-4));
  }

  @Test
  void theJarAloneReconstructsTheBrain() {
    CoreReport report =
        run(
            fork(Reconstruction.class).env("BARTJ_LIBRARY_PATH", folder.toString()),
            SharedData.path("brain/full").toString(),
            SharedData.path("brain/und2x2").toString());
    assertSources(report, "builtin", "builtin");
    assertThat(error(report)).isCloseTo(0.0785, within(1e-4));
    assertThat(report.text())
        .contains("the last nufft ran on BART's gridder: cannot use FINUFFT (not found)");
  }

  @Test
  void aWrongVariableIsAnErrorThatListsTheChoices() {
    Outcome outcome = fork(Main.class).env("BARTJ_BLAS_LIBRARY", "atlas").run("backends");
    assertThat(outcome.status()).isEqualTo(1);
    assertThat(outcome.err()).contains("'atlas'", "mkl, openblas, builtin").hasLineCount(1);
  }

  @Test
  void aWrongSettingListsTheChoicesAndChangesNothing() {
    BackendReport before = Backends.report();
    String absent = folder.resolve("absent.so").toString();
    String unrelated = INSTALLED.resolve("libz.so").toString();
    assertRefused(() -> Backends.setBlasLibrary(absent), "absent.so", "mkl, openblas, builtin");
    assertRefused(() -> Backends.setBlasLibrary(unrelated), "none of the BLAS and LAPACK");
    assertRefused(() -> Backends.setFftLibrary("kiss"), "kiss", "mkl, fftw, builtin");
    assertRefused(() -> Backends.setFinufftLibrary(unrelated), "FINUFFT 2.3 to 2.5", "choices");
    assertRefused(() -> Backends.setFinufftLibrary(folder.toString()), "x86-64/libfinufft.so");
    assertRefused(() -> Backends.setNufft("nfft"), "auto, finufft, batched, bart");
    assertRefused(() -> Backends.setSimd("avx"), "avx", "x86-64");
    assertRefused(() -> Backends.setNumThreads(0), "from 1 to 1024");
    assertThat(Backends.report()).isEqualTo(before);
  }

  @Test
  void aBuildForWideIntegersIsRefused() throws IOException {
    String wide =
        library(
            "void sscal_(long* n, float* a, float* x, long* s) { while (*n > 0) x[--*n] *= *a; }");
    assertRefused(() -> Backends.setBlasLibrary(wide), "64-bit integers");
  }

  @Test
  void aFinufftWithOptionsBeyondThoseOfTheKnownReleasesIsRefused() throws IOException {
    String later =
        library(
            """
            void finufftf_default_opts(int* options) {
              for (int i = 0; i < 18; i++) options[i] = i == 4 ? 1 : i == 7 ? 2 : 0;
            }
            void finufftf_makeplan() {} void finufftf_setpts() {} void finufftf_destroy() {}
            void finufftf_execute() {} void finufftf_execute_adjoint() {}
            """);
    assertRefused(() -> Backends.setFinufftLibrary(later), "FINUFFT 2.3 to 2.5");
  }

  /** Compiles a shared library, and returns its path. */
  private String library(String source) throws IOException {
    Files.writeString(folder.resolve("own.c"), source);
    String compiler = cache().resolve("env/bin/x86_64-conda-linux-gnu-gcc").toString();
    ProcessBuilder build =
        new ProcessBuilder(compiler, "-shared", "-fPIC", "own.c", "-o", "own.so");
    Processes.run(build.directory(folder.toFile())).requireSuccess();
    return folder + "/own.so";
  }

  @Test
  void theJsonNamesEachSource() throws IOException {
    Path oddName = Files.createSymbolicLink(folder.resolve("a \"b\""), INSTALLED);
    Runnable check =
        () ->
            assertThat(Bartj.run("backends", "--json").requireSuccess().out())
                .startsWith("{\"routines\": {\"caxpy\": \"" + folder + "/a \\u0022b\\u0022/lib")
                .contains("\"fft\": \"builtin\", \"fusedFft\": \"builtin\"")
                .contains("\"simd\": \"" + Settings.SIMD.get().label() + "\"")
                .contains("\"threads\": " + Backends.getNumThreads() + ",");
    Levels.with(
        Libraries.BLAS_LIBRARY,
        oddName + "/libopenblas.so.0",
        () -> Levels.with(Settings.FFT_LIBRARY, "builtin", check));
    Files.delete(oddName);
    assertThat(Backends.report().fusedFft()).isEqualTo("java");
  }

  @Test
  void withoutTheVectorModuleTheSlowerKernelsRunAndAreReported() {
    CoreReport report = run(fork(FastPath.class).withoutOption("--add-exports"));
    assertThat(report.text())
        .contains("pics ran in the Java engine", "slower", "--add-modules jdk.incubator.vector")
        .contains("in Java operators: finufft");
    assertThat(error(report)).isLessThan(1e-4);
  }

  @Test
  void loadsDespiteAReadOnlyAndANoexecFolder() throws IOException {
    assumeTrue(
        Processes.run(new ProcessBuilder("sh", "-c", "unshare -rm true")).status() == 0,
        "this system gives a process no mounts of its own");
    ProcessBuilder java =
        fork(Main.class)
            .env("BARTJ_CACHE", Files.createDirectory(folder.resolve("noexec")).toString())
            .env("XDG_CACHE_HOME", folder.resolve("usable").toString())
            .option("-Djava.io.tmpdir=" + Files.createDirectory(folder.resolve("read-only")))
            .directory(folder)
            .builder("version");
    String mounts = "mount -t tmpfs -o noexec none noexec && mount -t tmpfs -o ro none read-only";
    java.command().addAll(0, List.of("unshare", "-rm", "sh", "-c", mounts + " && \"$@\"", "sh"));
    assertThat(Processes.run(java).requireSuccess().out()).contains("v1.0.00");
    assertThat(folder.resolve("usable")).isDirectoryRecursivelyContaining("glob:**/libbartj.so");
  }

  private static ForkedJvm fork(Class<?> program) {
    return ForkedJvm.of(program)
        .option("-XX:TieredStopAtLevel=1")
        .withoutEnv("BARTJ_BLAS_LIBRARY", "BARTJ_FFT_LIBRARY", "BARTJ_NUFFT");
  }

  private static CoreReport run(ForkedJvm jvm, String... arguments) {
    return new CoreReport(jvm.run(arguments).requireSuccess().out());
  }

  private static double error(CoreReport report) {
    return Double.parseDouble(report.lines("error").getFirst().getFirst());
  }

  private static void assertServedBy(CoreReport report, String blas, String fft) {
    assertSources(report, blas, fft);
    assertThat(error(report)).isCloseTo(executablesError, within(1e-4));
  }

  private static void assertSources(CoreReport report, String blas, String fft) {
    assertThat(report.lines("routine"))
        .allMatch(routine -> routine.get(1).equals(blas))
        .contains(List.of("cheev", blas, "1"));
    assertThat(report.lines("kernel")).isNotEmpty().allMatch(plan -> plan.getFirst().equals(fft));
  }

  private static void assertRefused(Runnable setter, String... words) {
    assertThatIllegalArgumentException().isThrownBy(setter::run).withMessageContainingAll(words);
  }
}
