package io.github.bartj.internal.backend;

import io.github.bartj.internal.Setting;
import io.github.bartj.internal.Settings;
import io.github.bartj.internal.bindings.bartj_error;
import io.github.bartj.internal.bindings.bartj_h;
import io.github.bartj.internal.core.Core;
import java.io.File;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;

/** Hands the settings to the native core, which loads each library when it is first needed. */
public final class Libraries {
  /** A name or a path; empty leaves the choice open. */
  public static final Setting<String> BLAS_LIBRARY =
      new Setting<>("BARTJ_BLAS_LIBRARY", text -> text, () -> "");

  /** A file, or a folder with a build for each level; empty leaves it to the search. */
  public static final Setting<String> FINUFFT_LIBRARY =
      new Setting<>("BARTJ_FINUFFT_LIBRARY", text -> text, () -> "");

  private static final AtomicInteger CHANGES = new AtomicInteger(1);
  private static volatile int appliedChanges;

  static {
    for (Setting<?> setting :
        List.of(
            BLAS_LIBRARY,
            FINUFFT_LIBRARY,
            Settings.FFT_LIBRARY,
            Settings.NUFFT,
            Settings.THREADS,
            Settings.SIMD)) {
      setting.onChange(new ChangeCounter<>());
    }
  }

  private Libraries() {}

  /**
   * Loads the core and brings it up to date with the settings. Call it before any binding.
   *
   * @throws IllegalArgumentException if a setting names a library that cannot be used
   */
  public static void configure() {
    if (appliedChanges != CHANGES.get()) {
      update();
    }
  }

  /** Changes the choice of a library, or throws and leaves it as it was. */
  public static synchronized <T> void choose(Setting<T> setting, T choice) {
    Runnable undo = setting.snapshot();
    setting.set(choice);
    try {
      update();
    } catch (RuntimeException e) {
      undo.run();
      throw e;
    }
  }

  private static synchronized void update() {
    Core.load();
    int changes = CHANGES.get();
    configure(
        CommandCore.HOST,
        nameOrPath(Settings.FFT_LIBRARY.get()),
        SearchPath.finufft(FINUFFT_LIBRARY.get(), Settings.SIMD.get()),
        engineOfCommands());
    appliedChanges = changes;
  }

  /** FFTW's planner and FINUFFT are bound to the host's core, so the CUDA core does without. */
  public static void configureSecond(CommandCore core) {
    try {
      configure(core, "mkl", "", bartj_h.BARTJ_NUFFT_GRIDDER());
    } catch (IllegalArgumentException noMkl) {
      configure(core, "builtin", "", bartj_h.BARTJ_NUFFT_GRIDDER());
    }
  }

  private static void configure(CommandCore core, String fft, String finufft, int nufft) {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment error = bartj_error.allocate(arena);
      int status =
          core.configure(
              arena.allocateFrom(nameOrPath(BLAS_LIBRARY.get())),
              arena.allocateFrom(fft),
              arena.allocateFrom(finufft),
              nufft,
              arena.allocateFrom(String.join("\n", SearchPath.folders()) + "\n"),
              arena.allocateFrom(SearchPath.cacheFolder()),
              Settings.THREADS.get(),
              Settings.SIMD.get().ordinal(),
              error);
      if (status != 0) {
        throw new IllegalArgumentException(error.getString(0));
      }
    }
  }

  private static int engineOfCommands() {
    return switch (Settings.NUFFT.get()) {
      case BART -> bartj_h.BARTJ_NUFFT_GRIDDER();
      case FINUFFT -> bartj_h.BARTJ_NUFFT_FINUFFT();
      case AUTO, BATCHED -> bartj_h.BARTJ_NUFFT_FINUFFT_IF_FOUND();
    };
  }

  /** Anything that looks like a file's name is a path, relative to the working folder. */
  private static String nameOrPath(String choice) {
    return choice.contains("/") || choice.contains(".")
        ? new File(choice).getAbsolutePath()
        : choice;
  }

  /** A class, because a one-shot command would wait for a lambda's bootstrap. */
  private static final class ChangeCounter<T> implements Consumer<T> {
    @Override
    public void accept(T value) {
      CHANGES.incrementAndGet();
    }
  }
}
