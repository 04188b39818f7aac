package io.github.bartj.internal.device;

import io.github.bartj.internal.Settings;
import io.github.bartj.internal.backend.CommandCore;
import io.github.bartj.internal.backend.Libraries;
import io.github.bartj.internal.bindings.bartj_h;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Runs in the CUDA core those of BART's commands that are to use the GPU. */
public final class GpuCommands extends CommandCore {
  private static final Map<String, MethodHandle> BOUND = new ConcurrentHashMap<>();

  private final Accelerator gpu;

  private GpuCommands(Accelerator gpu) {
    this.gpu = gpu;
  }

  /** Whether BART's {@code -g} means the GPU for this command. */
  private static boolean hasGpuOption(String command) {
    return switch (command) {
      case "affinereg",
          "cunet",
          "denoise",
          "ecalib",
          "ecaltwo",
          "estmotion",
          "mnist",
          "moba",
          "mobafit",
          "ncalib",
          "nlinv",
          "nlinvnet",
          "nnet",
          "nufft",
          "pics",
          "pocsense",
          "reconet",
          "rtnlinv",
          "sample",
          "sqpics",
          "tensorflow",
          "wave",
          "wshfl" ->
          true;
      default -> false;
    };
  }

  /**
   * Adds {@code -g} if the command has it and the device is a GPU. Calibration stays where the
   * host's LAPACK is.
   */
  public static List<String> on(String device, List<String> words) {
    if (!device.startsWith("cuda")
        || words.isEmpty()
        || !hasGpuOption(words.getFirst())
        || words.getFirst().startsWith("ecal")
        || words.contains("-h")
        || words.contains("--interface")) {
      return words;
    }
    List<String> with = new ArrayList<>(words);
    with.add(1, "-g");
    return with;
  }

  /** The core for a command line, which may start with BART's global options. */
  public static CommandCore coreFor(List<String> words) {
    int at = 0;
    while (at < words.size() && words.getFirst().startsWith("-") && !hasGpuOption(words.get(at))) {
      at++;
    }
    if (at == words.size() || !hasGpuOption(words.get(at))) {
      return HOST;
    }
    int end = words.contains("--") ? Math.max(at, words.indexOf("--")) : words.size();
    List<String> options = words.subList(at, end);
    if (options.contains("-g") || options.contains("--gpu")) {
      return new GpuCommands(chosenGpu());
    }
    // In -Sg the letter is an option, and in -tgrid it is not. The CUDA core serves both.
    for (String word : options) {
      if (word.matches("-[A-Za-z]*g.*")) {
        try {
          return new GpuCommands(chosenGpu());
        } catch (IllegalStateException noGpu) {
          return HOST;
        }
      }
    }
    return HOST;
  }

  @Override
  public int configure(
      MemorySegment blas,
      MemorySegment fft,
      MemorySegment finufft,
      int nufft,
      MemorySegment folders,
      MemorySegment cache,
      int threads,
      int level,
      MemorySegment error) {
    return (int)
        call(
            "bartj_configure",
            bartj_h.bartj_configure$descriptor(),
            blas,
            fft,
            finufft,
            nufft,
            folders,
            cache,
            threads,
            level,
            error);
  }

  /** A command resets BART's globals, so no other work is queued while it runs. */
  @Override
  public int command(MemorySegment words, int count, MemorySegment job) {
    synchronized (gpu) {
      Libraries.configureSecond(this);
      return (int) call("bartj_command", bartj_h.bartj_command$descriptor(), words, count, job);
    }
  }

  @Override
  public void cancel(MemorySegment job) {
    var _ = call("bartj_job_cancel", bartj_h.bartj_job_cancel$descriptor(), job);
  }

  @Override
  public int takeText(MemorySegment job, MemorySegment text, int capacity, MemorySegment channel) {
    FunctionDescriptor types = bartj_h.bartj_job_take_text$descriptor();
    return (int) call("bartj_job_take_text", types, job, text, capacity, channel);
  }

  @Override
  public void free(long address, long bytes) {
    var _ = call("bartj_free", bartj_h.bartj_free$descriptor(), address, bytes);
  }

  private static Accelerator chosenGpu() {
    String name = Settings.DEVICE.get();
    return name.startsWith("cuda:")
        ? Cuda.open(Integer.parseInt(name.substring("cuda:".length())))
        : Cuda.any();
  }

  private static Object call(String name, FunctionDescriptor types, Object... arguments) {
    return Cuda.call(
        BOUND.computeIfAbsent(name, _ -> Cuda.bind(Cuda.core(), name, types)), arguments);
  }
}
