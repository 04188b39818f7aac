package io.github.bartj.memory;

import io.github.bartj.array.Device;
import io.github.bartj.internal.memory.Ledger;
import io.github.bartj.internal.memory.Limit;
import io.github.bartj.internal.memory.LiveBytes;
import io.github.bartj.internal.memory.Parts;
import java.util.function.LongConsumer;

/**
 * Measures, predicts and limits native memory: that of arrays, plans, the libraries' plans and
 * BART's heap. The JVM's own memory is not part of it.
 *
 * {@snippet :
 * MemoryTrace estimate =
 *     Memory.estimate(
 *         () -> {
 *           Shape shape = Shape.of(512, 512, 256, 32);
 *           Pics.of(ComplexArray.allocate(shape), ComplexArray.allocate(shape)).run();
 *         });
 * }
 */
public final class Memory {
  private Memory() {}

  /**
   * Returns the memory that these arrays, operators, plans and scans keep alive, on all devices. A
   * buffer that several of them share counts once, and a view counts as the whole buffer that it
   * looks into.
   */
  public static long footprint(Object... holders) {
    return new Parts(holders).footprint().values().stream().mapToLong(Long::longValue).sum();
  }

  /** Returns the part of the {@link #footprint} that lies on one device. */
  public static long footprintOn(Device device, Object... holders) {
    return new Parts(holders).footprint().getOrDefault(device.toString(), 0L);
  }

  /** Runs a job, and returns the allocations that it made on this thread. */
  public static MemoryTrace trace(Runnable job) {
    return new MemoryTrace(Ledger.trace(job));
  }

  /**
   * Returns the allocations that a job would make, in milliseconds and at any size. The job's code
   * runs, but its new arrays have shapes without elements, arithmetic is left out, every norm is 1,
   * and loops end after two rounds. Nothing that it makes can be used afterwards.
   *
   * <p>Arrays that exist already are not counted. They tell what shapes cannot: along which axes
   * the sampling pattern varies, and how large the calibration region is. Without them, it varies
   * along all, and the region is full.
   *
   * @throws UnsupportedOperationException if the job runs a command in BART, or an operator that it
   *     did not make
   */
  public static MemoryTrace estimate(Runnable job) {
    return new MemoryTrace(Ledger.estimate(job));
  }

  /** As {@link #estimate(Runnable)}, for a job that is given its number of slices. */
  public static SliceEstimate estimate(long slices, LongConsumer job) {
    if (slices < 1) {
      throw new IllegalArgumentException(
          "the number of slices must be at least 1, but is " + slices);
    }
    MemoryTrace whole = estimate(() -> job.accept(slices));
    long one = slices == 1 ? whole.peakBytes() : estimate(() -> job.accept(1)).peakBytes();
    long each =
        Math.clamp(
            (whole.peakBytes() - one) / Math.max(1, slices - 1), 0, whole.peakBytes() / slices);
    return new SliceEstimate(whole, slices, whole.peakBytes() - slices * each, each);
  }

  /** Returns the bytes in the host's open arrays and plans. */
  public static long liveBytes() {
    return LiveBytes.now();
  }

  /**
   * Returns the most that may be held on the host: {@code BARTJ_MEMORY_LIMIT}, else nine tenths of
   * the container's or the machine's memory. A limit that is set holds on each GPU too.
   */
  public static long limit() {
    return Limit.BYTES.get();
  }

  /** Sets the limit for the whole process. What is allocated already stays. */
  public static void setLimit(long bytes) {
    Limit.BYTES.set(Limit.parse(Long.toString(bytes)));
  }
}
