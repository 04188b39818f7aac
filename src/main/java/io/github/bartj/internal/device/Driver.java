package io.github.bartj.internal.device;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import io.github.bartj.internal.backend.BartPrimitives;
import io.github.bartj.internal.bindings.bartj_batch;
import io.github.bartj.internal.bindings.bartj_device_facts;
import io.github.bartj.internal.bindings.bartj_driver;
import io.github.bartj.internal.bindings.bartj_error;
import io.github.bartj.internal.bindings.bartj_gridding;
import io.github.bartj.internal.bindings.bartj_h;
import io.github.bartj.internal.bindings.bartj_operands;
import io.github.bartj.internal.device.DeviceBackend.Batch;
import io.github.bartj.internal.memory.Ledger;
import io.github.bartj.internal.memory.View;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;

/**
 * The calls of a native {@code bartj_driver}, which are the same for the reference device and for a
 * GPU. The caller lets one thread in at a time, except into {@link #synchronize}.
 */
final class Driver implements BartPrimitives.Calls {
  private final MemorySegment table;
  private final String name;
  private final MemorySegment facts = bartj_device_facts.allocate(Arena.ofAuto());
  private final MemorySegment error = bartj_error.allocate(Arena.ofAuto());
  private final MemorySegment result = Arena.ofAuto().allocate(JAVA_LONG);
  private final MemorySegment gridding = bartj_gridding.allocate(Arena.ofAuto());

  Driver(MemorySegment table, int index, String name) {
    this.table = table;
    this.name = name;
    check(bartj_driver.open.invoke(bartj_driver.open(table), index, facts, error));
  }

  /** Gives a native pointer the sign that marks a device's address. */
  static long address(long pointer) {
    return pointer | Long.MIN_VALUE;
  }

  static long pointer(long address) {
    return address & Long.MAX_VALUE;
  }

  String model() {
    return bartj_device_facts.name(facts).getString(0);
  }

  long totalBytes() {
    return bartj_device_facts.total_bytes(facts);
  }

  long handle(int stream) {
    return bartj_device_facts.streams(facts).getAtIndex(JAVA_LONG, stream);
  }

  void select(int stream) {
    bartj_driver.select.invoke(bartj_driver.select(table), stream);
  }

  /** Returns 0 when there is no room. */
  long allocate(long bytes) {
    int status = bartj_driver.allocate.invoke(bartj_driver.allocate(table), bytes, result, error);
    if (status == bartj_h.BARTJ_DEVICE_FULL()) {
      return 0;
    }
    check(status);
    return address(result.get(JAVA_LONG, 0));
  }

  /** A failure here is a device that has failed before, and the next other call reports it. */
  void release(long address, long bytes) {
    bartj_driver.release.invoke(bartj_driver.release(table), pointer(address), bytes, error);
  }

  void keepFreed(boolean keep) {
    check(bartj_driver.keep_freed.invoke(bartj_driver.keep_freed(table), keep ? 1 : 0, error));
  }

  void checkPointer(long pointer, long bytes) {
    MemorySegment function = bartj_driver.check_pointer(table);
    if (bartj_driver.check_pointer.invoke(function, pointer, bytes, error) != 0) {
      throw new IllegalArgumentException(name + ": " + error.getString(0));
    }
  }

  void transfer(long to, long from, long bytes) {
    MemorySegment function = bartj_driver.transfer(table);
    check(bartj_driver.transfer.invoke(function, pointer(to), pointer(from), bytes, error));
  }

  void order(long laterHandle, long earlierHandle) {
    check(bartj_driver.order.invoke(bartj_driver.order(table), laterHandle, earlierHandle, error));
  }

  void synchronize(int stream) {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment own = bartj_error.allocate(arena);
      MemorySegment function = bartj_driver.synchronize(table);
      check(bartj_driver.synchronize.invoke(function, handle(stream), own), own);
    }
  }

  @Override
  public int primitive(int primitive, MemorySegment operands, MemorySegment unused) {
    if (Ledger.skipsWork()) {
      return 0;
    }
    bartj_operands.out(operands, pointer(bartj_operands.out(operands)));
    bartj_operands.x(operands, pointer(bartj_operands.x(operands)));
    bartj_operands.y(operands, pointer(bartj_operands.y(operands)));
    check(bartj_driver.primitive.invoke(bartj_driver.primitive(table), primitive, operands, error));
    return 0;
  }

  @Override
  public int waveletThreshold(
      MemorySegment sizes,
      MemorySegment shifts,
      int axes,
      int jointAxes,
      int filter,
      int coarsest,
      float threshold,
      long out,
      long in,
      MemorySegment unused) {
    if (Ledger.skipsWork()) {
      return 0;
    }
    check(
        bartj_driver.wavelet_threshold.invoke(
            bartj_driver.wavelet_threshold(table),
            sizes,
            shifts,
            axes,
            jointAxes,
            filter,
            coarsest,
            threshold,
            pointer(out),
            pointer(in),
            error));
    return 0;
  }

  /** The grid is three sizes by channels, and the samples are a count by channels. */
  void grid(View grid, View samples, View coordinates, boolean ontoGrid) {
    bartj_gridding.sizes(gridding, MemorySegment.ofArray(Arrays.copyOf(grid.sizes(), 3)));
    bartj_gridding.channels(gridding, samples.size(1));
    bartj_gridding.count(gridding, samples.size(0));
    bartj_gridding.coordinates(gridding, pointer(coordinates.address()));
    bartj_gridding.grid(gridding, pointer(grid.address()));
    bartj_gridding.samples(gridding, pointer(samples.address()));
    bartj_gridding.onto_grid(gridding, ontoGrid ? 1 : 0);
    check(bartj_driver.grid.invoke(bartj_driver.grid(table), gridding, error));
  }

  /** Returns the planned {@code bartj_batch}. */
  MemorySegment createFft(Batch batch) {
    MemorySegment planned = bartj_batch.allocate(Arena.ofAuto());
    bartj_batch.sizes(planned, MemorySegment.ofArray(Arrays.copyOf(batch.sizes(), 3)));
    bartj_batch.rank(planned, batch.sizes().length);
    bartj_batch.stride(planned, batch.stride());
    bartj_batch.distance(planned, batch.distance());
    bartj_batch.count(planned, batch.count());
    bartj_batch.inverse(planned, batch.inverse() ? 1 : 0);
    check(bartj_driver.fft_create.invoke(bartj_driver.fft_create(table), planned, error));
    return planned;
  }

  void executeFft(MemorySegment planned, long data, long work) {
    MemorySegment function = bartj_driver.fft_execute(table);
    check(bartj_driver.fft_execute.invoke(function, planned, pointer(data), pointer(work), error));
  }

  void destroyFft(MemorySegment planned) {
    bartj_driver.fft_destroy.invoke(bartj_driver.fft_destroy(table), bartj_batch.plan(planned));
  }

  private void check(int status) {
    check(status, error);
  }

  private void check(int status, MemorySegment message) {
    if (status == bartj_h.BARTJ_DEVICE_FULL()) {
      throw new OutOfMemoryError(name + " has no memory left for a working array or a plan");
    }
    if (status != 0) {
      throw new IllegalStateException(name + ": " + message.getString(0).strip());
    }
  }
}
