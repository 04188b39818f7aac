package io.github.bartj;

import io.github.bartj.internal.NufftChoice;
import io.github.bartj.internal.Settings;
import io.github.bartj.internal.SimdLevel;
import io.github.bartj.internal.backend.Libraries;

/**
 * Chooses and reports what computes: the numerical libraries, the instruction set and the threads.
 *
 * {@snippet :
 * Backends.setNumThreads(4);
 * System.out.println(Backends.report());
 * }
 *
 * <p>Each setter overrides an environment variable for the whole process, and any thread may call
 * it. A value that cannot be honoured is an {@link IllegalArgumentException} that lists the
 * choices, and changes nothing. Plans that exist keep their library and their level.
 */
public final class Backends {
  private Backends() {}

  /** Loads the chosen libraries, and returns what computes each thing and why. */
  public static BackendReport report() {
    return BackendReport.now();
  }

  /** Returns the most threads that one computation uses. */
  public static int getNumThreads() {
    return Settings.THREADS.get();
  }

  /**
   * Sets the one thread count of BART, BLAS, the FFT, FINUFFT and the Java engine, as {@code
   * BARTJ_NUM_THREADS} does.
   *
   * @param count from 1 to 1024
   */
  public static void setNumThreads(int count) {
    Settings.THREADS.set(Settings.checkThreads(count));
  }

  /**
   * Puts a library first for BLAS and LAPACK, as {@code BARTJ_BLAS_LIBRARY} does. The others fill
   * its gaps.
   *
   * @param choice {@code mkl}, {@code openblas}, {@code builtin}, the path of a shared library, or
   *     empty for the first found
   */
  public static void setBlasLibrary(String choice) {
    Libraries.choose(Libraries.BLAS_LIBRARY, choice);
  }

  /**
   * Chooses the library for every FFT, as {@code BARTJ_FFT_LIBRARY} does.
   *
   * @param choice {@code mkl}, {@code fftw}, {@code builtin} or the path of a shared library. Empty
   *     stands for the first found, and lets the fused Java kernels use their own transform.
   */
  public static void setFftLibrary(String choice) {
    Libraries.choose(Settings.FFT_LIBRARY, choice);
  }

  /**
   * Chooses what computes non-uniform transforms, as {@code BARTJ_NUFFT} does.
   *
   * @param choice {@code auto}, {@code finufft}, {@code batched} or {@code bart}
   */
  public static void setNufft(String choice) {
    Libraries.choose(Settings.NUFFT, NufftChoice.parse(choice));
  }

  /**
   * Names the FINUFFT to load, as {@code BARTJ_FINUFFT_LIBRARY} does.
   *
   * @param path a shared library, a folder with one such as {@code x86-64-v3/libfinufft.so} for
   *     each level, or empty for the first found
   */
  public static void setFinufftLibrary(String path) {
    Libraries.choose(Libraries.FINUFFT_LIBRARY, path);
  }

  /**
   * Sets the instruction-set level of the Java kernels, BART's hot loops and the bundled FFT, as
   * {@code BARTJ_SIMD} does. MKL, OpenBLAS and FFTW choose their own.
   *
   * @param level {@code x86-64}, {@code x86-64-v2}, {@code x86-64-v3} or {@code x86-64-v4}
   */
  public static void setSimd(String level) {
    Libraries.choose(Settings.SIMD, SimdLevel.parse(level));
  }

  /**
   * Sets whether the Java engine runs the command lines that it covers, as {@code BARTJ_FAST_PATHS}
   * does. If not, embedded BART runs them all.
   */
  public static void setFastPaths(boolean on) {
    Settings.FAST_PATHS.set(on);
  }
}
