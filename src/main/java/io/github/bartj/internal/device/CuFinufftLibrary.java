package io.github.bartj.internal.device;

import static java.lang.foreign.MemoryLayout.PathElement.groupElement;
import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;
import static java.lang.foreign.ValueLayout.JAVA_FLOAT;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import io.github.bartj.internal.Setting;
import io.github.bartj.internal.backend.SearchPath;
import java.io.File;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.StructLayout;
import java.lang.foreign.SymbolLookup;
import java.lang.invoke.MethodHandle;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/** The single-precision plan interface of cuFINUFFT 2.4 and 2.5. Its packages have no headers. */
final class CuFinufftLibrary {
  /** A file; empty leaves it to the search. */
  static final Setting<String> PATH =
      new Setting<>("BARTJ_CUFINUFFT_LIBRARY", text -> text, () -> "");

  /** The start of {@code cufinufft_opts}, which these releases share. */
  static final StructLayout OPTIONS =
      MemoryLayout.structLayout(
          JAVA_DOUBLE.withName("upsampfac"),
          JAVA_INT.withName("gpu_method"),
          JAVA_INT.withName("gpu_sort"),
          JAVA_INT.withName("gpu_binsizex"),
          JAVA_INT.withName("gpu_binsizey"),
          JAVA_INT.withName("gpu_binsizez"),
          JAVA_INT.withName("gpu_obinsizex"),
          JAVA_INT.withName("gpu_obinsizey"),
          JAVA_INT.withName("gpu_obinsizez"),
          JAVA_INT.withName("gpu_maxsubprobsize"),
          JAVA_INT.withName("gpu_kerevalmeth"),
          JAVA_INT.withName("gpu_spreadinterponly"),
          JAVA_INT.withName("gpu_maxbatchsize"),
          JAVA_INT.withName("gpu_device_id"),
          MemoryLayout.paddingLayout(Integer.BYTES),
          ADDRESS.withName("gpu_stream"),
          JAVA_INT.withName("modeord"));

  static final Map<String, FunctionDescriptor> FUNCTIONS =
      Map.of(
          "cufinufft_default_opts",
          FunctionDescriptor.ofVoid(ADDRESS),
          "cufinufftf_makeplan",
          FunctionDescriptor.of(
              JAVA_INT,
              JAVA_INT,
              JAVA_INT,
              ADDRESS,
              JAVA_INT,
              JAVA_INT,
              JAVA_FLOAT,
              ADDRESS,
              ADDRESS),
          "cufinufftf_setpts",
          FunctionDescriptor.of(
              JAVA_INT, ADDRESS, JAVA_LONG, ADDRESS, ADDRESS, ADDRESS, JAVA_LONG, ADDRESS, ADDRESS,
              ADDRESS),
          "cufinufftf_execute",
          FunctionDescriptor.of(JAVA_INT, ADDRESS, ADDRESS, ADDRESS),
          "cufinufftf_destroy",
          FunctionDescriptor.of(JAVA_INT, ADDRESS));

  private static final String FILE = "libcufinufft.so";

  /** Room for the fields that later releases add. */
  private static final long OPTIONS_BYTES = 1024;

  private static final int DEFAULT_SUBPROBLEM = 1024;
  private static final int WARNING = 1;
  private static final Map<String, Optional<CuFinufftLibrary>> FOUND = new HashMap<>();

  private final Map<String, MethodHandle> functions = new HashMap<>();

  /**
   * Throws unless the library's defaults show the layout of its options to be the known one, and
   * its release to be right.
   */
  CuFinufftLibrary(SymbolLookup library) {
    if (!FUNCTIONS.keySet().stream().allMatch(name -> library.find(name).isPresent())) {
      throw new IllegalStateException("the library lacks the functions of cuFINUFFT");
    }
    FUNCTIONS.forEach((name, types) -> functions.put(name, Cuda.bind(library, name, types)));
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment options = defaults(arena);
      if (options.get(JAVA_INT, offset("gpu_maxsubprobsize")) != DEFAULT_SUBPROBLEM
          || options.get(JAVA_INT, offset("gpu_kerevalmeth")) != 1
          || options.get(JAVA_INT, offset("modeord")) != 0) {
        throw new IllegalStateException(
            "this cuFINUFFT has options of an unknown layout; use 2.4 or 2.5, or BARTJ_NUFFT=bart");
      }
      // From 2.4 on, the default leaves the oversampling to the library.
      if (options.get(JAVA_DOUBLE, offset("upsampfac")) != 0) {
        throw new IllegalStateException(
            "cuFINUFFT before 2.4 is wrong for samples on a node of its grid; use 2.4 or 2.5");
      }
    }
  }

  /** The library that was named, which must load, or else the first that is found. */
  static synchronized Optional<CuFinufftLibrary> find() {
    return FOUND.computeIfAbsent(PATH.get(), CuFinufftLibrary::search);
  }

  /** The files that the search tries: in each folder, and in its Python packages. */
  static List<String> candidates() {
    List<String> folders = new ArrayList<>(List.of(SearchPath.cacheFolder() + "/cufinufft/lib"));
    folders.addAll(SearchPath.folders());
    List<String> files = new ArrayList<>();
    for (String folder : folders) {
      files.add(folder.isEmpty() ? FILE : folder + "/" + FILE);
      File[] pythons = new File(folder).listFiles((_, name) -> name.startsWith("python3"));
      for (File python : pythons == null ? new File[0] : pythons) {
        files.add(python + "/site-packages/cufinufft/" + FILE);
      }
    }
    return files;
  }

  static long offset(String field) {
    return OPTIONS.byteOffset(groupElement(field));
  }

  /** Plans type 1 with the sign +, which is the adjoint, or type 2 with the sign -. */
  MemorySegment plan(
      boolean adjoint,
      long[] modes,
      int channels,
      double tolerance,
      double oversampling,
      int gpu,
      long stream) {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment options = defaults(arena);
      options.set(JAVA_DOUBLE, offset("upsampfac"), oversampling);
      options.set(JAVA_INT, offset("gpu_device_id"), gpu);
      options.set(JAVA_LONG, offset("gpu_stream"), stream);
      MemorySegment plan = arena.allocate(ADDRESS);
      run(
          "cufinufftf_makeplan",
          adjoint ? 1 : 2,
          modes.length,
          arena.allocateFrom(JAVA_LONG, Arrays.copyOf(modes, 3)),
          adjoint ? 1 : -1,
          channels,
          (float) tolerance,
          plan,
          options);
      return plan.get(ADDRESS, 0);
    }
  }

  /** The plan keeps the device pointers, one to the angles along each axis. */
  void setPoints(MemorySegment plan, long count, long[] angles) {
    MemorySegment[] axes =
        Arrays.stream(Arrays.copyOf(angles, 3))
            .mapToObj(MemorySegment::ofAddress)
            .toArray(MemorySegment[]::new);
    MemorySegment none = MemorySegment.NULL;
    run("cufinufftf_setpts", plan, count, axes[0], axes[1], axes[2], 0L, none, none, none);
  }

  void execute(MemorySegment plan, long samples, long images) {
    run(
        "cufinufftf_execute",
        plan,
        MemorySegment.ofAddress(samples),
        MemorySegment.ofAddress(images));
  }

  void destroy(MemorySegment plan) {
    var _ = call("cufinufftf_destroy", plan);
  }

  private static Optional<CuFinufftLibrary> search(String given) {
    if (given.isEmpty()) {
      return firstUsable(candidates().stream().flatMap(file -> Cuda.tryLoad(file).stream()));
    }
    Optional<SymbolLookup> named = Cuda.tryLoad(new File(given).getAbsolutePath());
    if (named.isEmpty()) {
      throw new IllegalStateException("BARTJ_CUFINUFFT_LIBRARY=" + given + " cannot be loaded");
    }
    return named.map(CuFinufftLibrary::new);
  }

  /** Passes over other releases, for which BART's gridder stands in. */
  static Optional<CuFinufftLibrary> firstUsable(Stream<SymbolLookup> libraries) {
    for (Iterator<SymbolLookup> next = libraries.iterator(); next.hasNext(); ) {
      try {
        return Optional.of(new CuFinufftLibrary(next.next()));
      } catch (IllegalStateException otherRelease) {
        // Naming it gives the reason.
      }
    }
    return Optional.empty();
  }

  private MemorySegment defaults(Arena arena) {
    MemorySegment options = arena.allocate(OPTIONS_BYTES, Long.BYTES);
    var _ = call("cufinufft_default_opts", options);
    return options;
  }

  private void run(String name, Object... arguments) {
    int status = (int) call(name, arguments);
    if (status > WARNING) {
      throw new IllegalStateException(
          name + " failed with cuFINUFFT's error " + status + "; the GPU's memory may be full");
    }
  }

  private Object call(String name, Object... arguments) {
    return Cuda.call(Objects.requireNonNull(functions.get(name)), arguments);
  }
}
