package io.github.bartj.internal.device;

import io.github.bartj.internal.backend.SearchPath;
import io.github.bartj.internal.bindings.bartj_h;
import io.github.bartj.internal.core.Core;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.lang.invoke.MethodHandle;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The optional CUDA core, which is loaded when a GPU is first asked for, and its one GPU. */
public final class Cuda {
  private static final String LIBRARY = "libbartj_cuda.so";

  /** What the core needs besides the driver, under the names that they have in CUDA 13. */
  static final List<String> NEEDED = List.of("libcublas.so.13", "libcufft.so.12");

  private static @Nullable SymbolLookup core;
  private static volatile @Nullable Accelerator gpu;

  private Cuda() {}

  /** Returns the GPU of this number, or says why there is none. A failure changes nothing. */
  public static synchronized Accelerator open(int index) {
    String name = "cuda:" + index;
    Accelerator known = gpu;
    if (known != null && known.toString().equals(name)) {
      return known;
    }
    try {
      MethodHandle driver =
          bind(core(), "bartj_device_driver", bartj_h.bartj_device_driver$descriptor());
      MemorySegment table = (MemorySegment) call(driver);
      known =
          new Accelerator(
              name, table, index, (device, problem) -> CuFinufft.choose(device, index, problem));
    } catch (IllegalStateException e) {
      String reason = Objects.toString(e.getMessage()).replace(name + ": ", "");
      throw new IllegalStateException("cannot use " + name + ": " + reason, e);
    }
    gpu = known;
    return known;
  }

  /** The GPU that is open, else the first. */
  static Accelerator any() {
    Accelerator known = gpu;
    return known != null ? known : open(0);
  }

  /** Where {@code scripts/build-cuda} leaves the core that matches this jar. */
  static Path file() {
    String chosen = System.getenv("BARTJ_CUDA_CORE");
    return chosen == null || chosen.isEmpty()
        ? Path.of(SearchPath.cacheFolder(), "native", "cuda-" + buildId(), LIBRARY)
        : Path.of(chosen, LIBRARY).toAbsolutePath();
  }

  static synchronized SymbolLookup core() {
    if (core == null) {
      core = load();
    }
    return core;
  }

  @SuppressWarnings("restricted")
  static MethodHandle bind(SymbolLookup library, String name, FunctionDescriptor descriptor) {
    return Linker.nativeLinker().downcallHandle(library.findOrThrow(name), descriptor);
  }

  /** For calls that take far longer than boxing their arguments. */
  static Object call(MethodHandle function, Object... arguments) {
    try {
      return function.invokeWithArguments(arguments);
    } catch (RuntimeException | Error e) {
      throw e;
    } catch (Throwable e) {
      throw new IllegalStateException(e);
    }
  }

  /** Loads a library for good, by its path or through the system's loader. */
  @SuppressWarnings("restricted")
  static Optional<SymbolLookup> tryLoad(String nameOrPath) {
    try {
      return Optional.of(SymbolLookup.libraryLookup(nameOrPath, Arena.global()));
    } catch (IllegalArgumentException e) {
      return Optional.empty();
    }
  }

  /** An installed copy and the jar have no scripts. */
  static String howToBuild(String options) {
    return "run scripts/build-cuda"
        + options
        + " in a checkout of the source that this bartj was built from";
  }

  private static String buildId() {
    return Core.folder().getFileName().toString();
  }

  private static SymbolLookup load() {
    Path file = file();
    if (!Files.exists(file)) {
      throw new IllegalStateException(
          "the CUDA core is not built for this version of bartj; "
              + howToBuild("")
              + ", which makes "
              + file);
    }
    List<String> folders = new ArrayList<>(List.of(SearchPath.cacheFolder() + "/cuda-toolkit/lib"));
    folders.addAll(SearchPath.folders());
    for (String needed : NEEDED) {
      if (folders.stream()
          .noneMatch(folder -> tryLoad(Path.of(folder, needed).toString()).isPresent())) {
        throw new IllegalStateException(
            needed + " of CUDA 13 is not found; add its folder to LD_LIBRARY_PATH");
      }
    }
    SymbolLookup loaded =
        tryLoad(file.toString())
            .orElseThrow(() -> new IllegalStateException(file + " cannot be loaded"));
    if (loaded.find("bartj_build_" + buildId()).isEmpty()) {
      throw new IllegalStateException(
          file + " belongs to another version of bartj; " + howToBuild(""));
    }
    return loaded;
  }
}
