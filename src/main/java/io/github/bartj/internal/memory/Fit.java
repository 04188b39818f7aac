package io.github.bartj.internal.memory;

import io.github.bartj.internal.memory.Peaks.Peak;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.function.LongFunction;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Fits a job into the memory limit before it starts, by rehearsing the ways in which it could run.
 */
public final class Fit {
  /** What a plan gives up for memory. */
  public enum Thrift {
    /** Nothing: it is as fast as it can be. */
    NONE,
    /** The fused convolution, which keeps a rearranged copy of the maps. */
    NO_FUSION,
    /** The Toeplitz form too, whose grid is twice the image along each axis. */
    NO_TOEPLITZ
  }

  /**
   * A job whose data is this many times smaller than the room is spared the rehearsal, but not the
   * limit.
   */
  private static final int FAR_BELOW = 200;

  private static final ScopedValue<Thrift> THRIFT = ScopedValue.newInstance();

  private Fit() {}

  /** What the plans that this thread makes now are to give up. */
  public static Thrift thrift() {
    return THRIFT.orElse(Thrift.NONE);
  }

  /** Runs a part of a job that has been fitted, on whichever thread. */
  public static void asPart(Thrift thrift, Runnable part) {
    ScopedValue.where(THRIFT, thrift).run(part);
  }

  /** Runs a job that does not separate, as {@link #run} does. */
  public static <T> T whole(String name, long dataBytes, Supplier<T> job) {
    return run(name, dataBytes, 1, _ -> job.get());
  }

  /**
   * Runs a job in the largest pieces that fit. If the smallest does not, it trades speed for
   * memory, and if that is not enough it is refused with the estimate.
   *
   * @param dataBytes the size of its inputs and outputs
   * @param count the number of independent parts
   * @param job does all of the work, so many parts at a time, and has no other effects
   */
  public static <T> T run(String name, long dataBytes, long count, LongFunction<T> job) {
    // A part of a fitted job must not get thrifty by itself, or the whole would grow at its cost.
    if (THRIFT.isBound() || dataBytes < Limit.leastRoom() / FAR_BELOW) {
      return job.apply(count);
    }
    List<Peak> least = List.of();
    for (int attempt = 0; attempt < (Ledger.skipsWork() ? 1 : 2); attempt++) {
      if (attempt > 0) {
        Buffer.collectForgotten();
      }
      for (Thrift thrift : Thrift.values()) {
        LongFunction<T> thrifty =
            size -> ScopedValue.where(THRIFT, thrift).call(() -> job.apply(size));
        List<Peak> smallest = rehearse(thrifty, 1);
        if (excess(smallest) == null) {
          return thrifty.apply(largest(thrifty, count));
        }
        least = least.isEmpty() || highest(smallest) < highest(least) ? smallest : least;
      }
    }
    if (Ledger.skipsWork()) {
      return job.apply(1); // An estimate is wanted even of a job that would be refused.
    }
    Peak peak = Objects.requireNonNullElse(excess(least), least.getFirst());
    throw Limit.exceeded(
        name
            + (count > 1 ? ", even in its smallest pieces," : "")
            + " needs "
            + Limit.format(peak.bytes()),
        peak.device(),
        "\n" + Peaks.itemise(peak).stripTrailing());
  }

  private static long largest(LongFunction<?> job, long count) {
    long fitting = 1;
    long tooLarge = count + 1;
    for (long size = count; size > fitting; size = (fitting + tooLarge) / 2) {
      if (excess(rehearse(job, size)) == null) {
        fitting = size;
      } else {
        tooLarge = size;
      }
    }
    return fitting;
  }

  private static List<Peak> rehearse(LongFunction<?> job, long size) {
    try {
      return Peaks.of(
          Ledger.rehearse(
              () -> {
                var _ = job.apply(size);
              }));
    } catch (Ledger.CannotRehearse unknown) {
      return List.of(); // It runs whole, and the allocator holds it to the limit.
    }
  }

  private static long highest(List<Peak> peaks) {
    return peaks.stream().mapToLong(Peak::bytes).max().orElse(0);
  }

  /** The highest of the peaks that do not fit. */
  private static @Nullable Peak excess(List<Peak> peaks) {
    return peaks.stream()
        .filter(peak -> peak.bytes() > Limit.room(peak.device()) - MappedFile.overhead())
        .max(Comparator.comparingLong(Peak::bytes))
        .orElse(null);
  }
}
