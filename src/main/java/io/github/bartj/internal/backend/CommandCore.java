package io.github.bartj.internal.backend;

import io.github.bartj.internal.bindings.bartj_h;
import io.github.bartj.internal.memory.HostAllocator;
import java.lang.foreign.MemorySegment;

/** The calls that a command makes into the core that runs it: the host's, unless overridden. */
public class CommandCore {
  public static final CommandCore HOST = new CommandCore();

  protected CommandCore() {}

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

  public int command(MemorySegment words, int count, MemorySegment job) {
    return bartj_h.bartj_command(words, count, job);
  }

  public void cancel(MemorySegment job) {
    bartj_h.bartj_job_cancel(job);
  }

  public int takeText(MemorySegment job, MemorySegment text, int capacity, MemorySegment channel) {
    return bartj_h.bartj_job_take_text(job, text, capacity, channel);
  }

  /** Frees an output. */
  public void free(long address, long bytes) {
    HostAllocator.free(address, bytes);
  }
}
