package io.github.bartj.internal.backend;

import io.github.bartj.internal.bindings.bartj_dimension;
import io.github.bartj.internal.bindings.bartj_h;
import io.github.bartj.internal.memory.Buffer;
import io.github.bartj.internal.memory.Ledger;
import io.github.bartj.internal.memory.View;
import io.github.bartj.internal.parallel.SideBySide;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;

/**
 * A plan of the chosen FFT library for host memory of one layout. Any number of threads may execute
 * it at once, on any addresses, and the bits of the result do not depend on their alignment or on
 * the thread count. Making one is cheap once its sizes have been seen.
 */
public final class LibraryFft implements AutoCloseable {
  /** An axis of the transform, or a loop over transforms. Strides are in bytes. */
  public record Dimension(long size, long inStride, long outStride) {
    /** A dimension with the same stride on both sides. */
    public Dimension(long size, long stride) {
      this(size, stride, stride);
    }
  }

  /** What sets a transform apart from the plain forward sum. */
  public enum Option {
    /** The exponent's sign is +1. */
    INVERSE,
    /** Both origins are at floor(n / 2). */
    CENTRED,
    /** The signal is the real part; the spectrum has n / 2 + 1 points along the first axis. */
    REAL
  }

  private final Buffer handle;

  private LibraryFft(MemorySegment plan) {
    // The size is an estimate of the library's tables, and the threads' buffers.
    long bytes = bartj_h.bartj_fft_bytes(plan.address());
    handle =
        Buffer.adopt(
            plan.address(), bytes, Ledger.Kind.LIBRARY_PLAN, () -> bartj_h.bartj_fft_destroy(plan));
  }

  /** Plans the transform along {@code axes}, repeated over {@code loops}, times {@code scale}. */
  public static LibraryFft of(
      List<Dimension> axes, List<Dimension> loops, double scale, Option... options) {
    Scratch scratch = Scratch.get();
    List<Dimension> all = new ArrayList<>(axes);
    all.addAll(loops);
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment dimensions = bartj_dimension.allocateArray(all.size(), arena);
      for (int i = 0; i < all.size(); i++) {
        write(all.get(i), bartj_dimension.asSlice(dimensions, i));
      }
      MemorySegment plan =
          bartj_h.bartj_fft_create(
              axes.size(), all.size(), dimensions, flags(options), (float) scale, scratch.error);
      scratch.check(plan.address() == 0 ? 1 : 0);
      return new LibraryFft(plan);
    }
  }

  /** Transforms, in place if the addresses are equal, on as many threads as the size deserves. */
  public void execute(long in, long out) {
    run(in, out, SideBySide.isInside() ? 0 : 1);
  }

  /** As {@link #execute} on the calling thread alone, for the workers of a parallel loop. */
  public void executeAlone(long in, long out) {
    run(in, out, 0);
  }

  /** Frees the plan once the calls that are using it have returned. */
  @Override
  public void close() {
    handle.close();
  }

  private void run(long in, long out, int threaded) {
    Libraries.configure();
    handle.acquire();
    try {
      if (!Ledger.skipsWork()
          && bartj_h.bartj_fft_execute(handle.address(), in, out, threaded) != 0) {
        throw new OutOfMemoryError("cannot allocate the FFT's buffer");
      }
    } finally {
      handle.release();
    }
  }

  private static void write(Dimension dimension, MemorySegment target) {
    if (dimension.size < 1 || (dimension.inStride | dimension.outStride) % View.ELEMENT != 0) {
      throw new IllegalArgumentException(dimension + " is no run of whole complex elements");
    }
    bartj_dimension.size(target, dimension.size);
    bartj_dimension.in(target, dimension.inStride / View.ELEMENT);
    bartj_dimension.out(target, dimension.outStride / View.ELEMENT);
  }

  private static int flags(Option... options) {
    int flags = 0;
    for (Option option : options) {
      flags |=
          switch (option) {
            case INVERSE -> bartj_h.BARTJ_FFT_INVERSE();
            case CENTRED -> bartj_h.BARTJ_FFT_CENTRED();
            case REAL -> bartj_h.BARTJ_FFT_REAL();
          };
    }
    return flags;
  }
}
