package io.github.bartj.internal.backend;

import io.github.bartj.internal.Settings;
import io.github.bartj.testing.Levels;
import java.util.List;

/** Runs a check with each library that the set-up installs or bundles. */
public final class Sources {
  private Sources() {}

  public static void withEachFft(Runnable check) {
    for (String name : List.of("mkl", "fftw", "builtin")) {
      Levels.with(Settings.FFT_LIBRARY, name, check);
    }
  }

  public static void withEachBlas(Runnable check) {
    for (String name : List.of("mkl", "openblas", "builtin")) {
      Levels.with(Libraries.BLAS_LIBRARY, name, check);
    }
  }
}
