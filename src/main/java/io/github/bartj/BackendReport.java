package io.github.bartj;

import io.github.bartj.fft.NufftPolicy;
import io.github.bartj.internal.Json;
import io.github.bartj.internal.NufftChoice;
import io.github.bartj.internal.Settings;
import io.github.bartj.internal.VectorModule;
import io.github.bartj.internal.backend.CoreReport;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * What computes each thing, at one moment. A source is "mkl", "openblas", "fftw", "builtin" or the
 * path that the user gave.
 *
 * @param routines the source of each BLAS and LAPACK routine
 * @param fft the source for {@code Fft} plans and for BART's commands
 * @param fusedFft the source inside the fused SENSE and NUFFT kernels. It is {@code java}, their
 *     own transform, unless an FFT library was chosen; sizes that it does not suit go to {@code
 *     fft}.
 * @param kernels {@code java} for the vector kernels, or {@code bart} for BART's slower loops in a
 *     JVM without {@code jdk.incubator.vector}
 * @param simd the instruction-set level
 * @param threads the thread count
 * @param nufft what computes non-uniform transforms
 * @param libraries each library that was loaded, looked for or not needed
 */
public record BackendReport(
    Map<String, String> routines,
    String fft,
    String fusedFft,
    String kernels,
    String simd,
    int threads,
    Nufft nufft,
    List<Library> libraries) {

  /**
   * One candidate for a role.
   *
   * @param role {@code openmp}, {@code blas}, {@code fft} or {@code nufft}
   * @param name its name as a source
   * @param state {@code loaded}, {@code unavailable}, or {@code not needed} as an earlier one
   *     serves
   * @param path the file that was loaded, or empty
   * @param version what it says of itself, or empty
   * @param note why it is unavailable, or which of its files were passed over and why; or empty
   */
  public record Library(
      String role, String name, String state, String path, String version, String note) {}

  /**
   * What computes non-uniform transforms.
   *
   * @param operators in the Java engine: {@code batched}, {@code finufft}, {@code bart}, or {@code
   *     auto} where each plan takes the faster of the first two
   * @param commands in embedded BART: {@code finufft} or {@code bart}
   * @param finufftFft the source of FINUFFT's FFT, {@code own} if it has one built in, or empty
   *     without FINUFFT
   * @param lastCommand what the last embedded command that planned a transform got
   */
  public record Nufft(
      String operators, String commands, String finufftFft, Optional<Command> lastCommand) {}

  /**
   * What the non-uniform transforms of one embedded command got.
   *
   * @param tool the command's name
   * @param policy the policy that FINUFFT followed, if it ran
   * @param plannedTolerance the tolerance that FINUFFT was given, or 0. It is finer than the
   *     policy's for a Toeplitz product, and no finer than single precision reaches.
   * @param fallback why BART's gridder ran; empty if it did not
   */
  public record Command(
      String tool, Optional<NufftPolicy> policy, double plannedTolerance, String fallback) {}

  /** Copies the collections, in their order. */
  public BackendReport {
    routines = Collections.unmodifiableMap(new LinkedHashMap<>(routines));
    libraries = List.copyOf(libraries);
  }

  static BackendReport now() {
    CoreReport core = CoreReport.read();
    Map<String, String> routines = new LinkedHashMap<>();
    for (List<String> line : core.lines("routine")) {
      routines.put(line.get(0), line.get(1));
    }
    List<Library> libraries = new ArrayList<>();
    for (List<String> line : core.lines("library")) {
      libraries.add(
          new Library(
              line.get(0), line.get(1), line.get(2), line.get(3), line.get(4), line.get(5)));
    }
    String fft = core.lines("fft").getFirst().getFirst();
    boolean vectors = VectorModule.isAvailable();
    return new BackendReport(
        routines,
        fft,
        vectors && Settings.FFT_LIBRARY.get().isEmpty() ? "java" : fft,
        vectors ? "java" : "bart",
        Settings.SIMD.get().label(),
        Settings.THREADS.get(),
        nufft(core, fft, vectors),
        libraries);
  }

  /** Returns the report as one JSON object, with the names of this record's components. */
  public String toJson() {
    return Json.of(this);
  }

  /** Returns the report as {@code bartj backends} prints it. */
  @Override
  public String toString() {
    return ReportText.text(this);
  }

  private static Nufft nufft(CoreReport core, String fft, boolean vectors) {
    NufftChoice choice = Settings.NUFFT.get();
    Optional<List<String>> finufft = core.lines("finufft").stream().findFirst();
    NufftChoice commands =
        finufft.isEmpty() || choice == NufftChoice.BART ? NufftChoice.BART : NufftChoice.FINUFFT;
    NufftChoice automatic =
        !vectors ? commands : finufft.isPresent() ? NufftChoice.AUTO : NufftChoice.BATCHED;
    return new Nufft(
        (choice == NufftChoice.AUTO ? automatic : choice).toString(),
        commands.toString(),
        finufft.map(line -> line.getFirst().equals("1") ? fft : "own").orElse(""),
        core.lines("command").stream().findFirst().map(BackendReport::command));
  }

  private static Command command(List<String> line) {
    double planned = CoreReport.number(line.get(4));
    Optional<NufftPolicy> policy =
        planned == 0
            ? Optional.empty()
            : Optional.of(
                new NufftPolicy(
                    CoreReport.number(line.get(1)),
                    CoreReport.number(line.get(2)),
                    Integer.parseInt(line.get(3))));
    return new Command(line.get(0), policy, planned, line.get(5));
  }
}
