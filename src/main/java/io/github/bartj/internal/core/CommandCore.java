package io.github.bartj.internal.core;

import io.github.bartj.internal.bindings.bartj_h;
import io.github.bartj.internal.device.GpuCommands;
import io.github.bartj.internal.memory.HostAllocator;
import java.lang.foreign.MemorySegment;
import java.util.List;

/** The calls that a command makes into the core that runs it: the host's, unless overridden. */
public class CommandCore {
  public static final CommandCore HOST = new CommandCore();

  protected CommandCore() {}

  /** Loads nothing more for a command line in which no option could be {@code -g}. */
  static CommandCore of(List<String> words) {
    for (String word : words) {
      if (word.startsWith("-") && word.contains("g")) {
        return GpuCommands.coreFor(words);
      }
    }
    return HOST;
  }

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
    return bartj_h.bartj_configure(
        blas, fft, finufft, nufft, folders, cache, threads, level, error);
  }

  protected int command(MemorySegment words, int count, MemorySegment job) {
    return bartj_h.bartj_command(words, count, job);
  }

  protected void cancel(MemorySegment job) {
    bartj_h.bartj_job_cancel(job);
  }

  protected int takeText(
      MemorySegment job, MemorySegment text, int capacity, MemorySegment channel) {
    return bartj_h.bartj_job_take_text(job, text, capacity, channel);
  }

  /** Frees an output. */
  protected void free(long address, long bytes) {
    HostAllocator.free(address, bytes);
  }
}
