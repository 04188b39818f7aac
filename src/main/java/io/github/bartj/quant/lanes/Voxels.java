package io.github.bartj.quant.lanes;

import io.github.bartj.array.Axis;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Device;
import io.github.bartj.array.Shape;
import io.github.bartj.internal.kernel.RowKernels;
import io.github.bartj.internal.kernel.RowOperation;
import io.github.bartj.internal.memory.Raw;
import io.github.bartj.internal.memory.View;
import io.github.bartj.internal.parallel.Cancellation;
import io.github.bartj.internal.parallel.Pool;
import io.github.bartj.internal.provider.Kernels;
import java.util.Arrays;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.LongConsumer;

/**
 * An array as voxels with channels. The channels are the positions along ECHO and COEFFICIENT, and
 * the voxels those along all other axes.
 */
public final class Voxels implements AutoCloseable {
  private final ComplexArray array;
  private final long address;
  private final long inner;
  private final int channels;

  private Voxels(ComplexArray array) {
    this.array = array;
    address = View.of(array).address();
    inner =
        array.shape().only(Axis.READ, Axis.PHASE1, Axis.PHASE2, Axis.COIL, Axis.MAPS).elements();
    channels = Math.toIntExact(array.shape().only(Axis.ECHO, Axis.COEFFICIENT).elements());
  }

  /** Shares the elements, or copies them if they are strided or on a device. */
  public static Voxels of(ComplexArray array) {
    try (ComplexArray onHost = array.to(Device.cpu())) {
      return new Voxels(onHost.contiguous());
    }
  }

  /** As {@link #of}, with undefined elements in place of a copy, for {@link #deliver}. */
  public static Voxels toFill(ComplexArray out) {
    return out.isContiguous() && out.device().isHost() ? of(out) : allocate(out.shape());
  }

  public static Voxels allocate(Shape shape) {
    return new Voxels(ComplexArray.allocate(shape));
  }

  /** The shape without channels. */
  public static Shape grid(Shape shape) {
    return shape.without(Axis.ECHO, Axis.COEFFICIENT);
  }

  public void deliver(ComplexArray out) {
    if (!View.of(out).coincides(View.of(array))) {
      out.copyFrom(array);
    }
  }

  public ComplexArray array() {
    return array;
  }

  public long count() {
    return array.shape().elements() / channels;
  }

  public int channels() {
    return channels;
  }

  /** The address of one number. */
  public long at(long voxel, int channel) {
    return address + ((voxel / inner * channels + channel) * inner + voxel % inner) * View.ELEMENT;
  }

  /** How many voxels from this one on follow each other in memory. */
  private long run(long voxel) {
    return inner - voxel % inner;
  }

  /** Whether every number is real and none is negative. */
  public boolean holdsMagnitudes() {
    for (long at = address, end = address + array.nbytes(); at < end; at += View.ELEMENT) {
      if (Raw.getFloat(at) < 0 || Raw.getFloat(at + Float.BYTES) != 0) {
        return false;
      }
    }
    return true;
  }

  /** Reads a tile. Lanes past the last voxel get zeros, and a real row gets the real parts. */
  public void load(Row row, long first, int channel) {
    int lanes = (int) Math.min(Rows.WIDTH, count() - first);
    for (int lane = 0; lane < lanes; ) {
      int length = (int) Math.min(lanes - lane, run(first + lane));
      long from = at(first + lane, channel);
      read(row.real(), lane, length, from);
      if (!row.isReal()) {
        read(row.imaginary(), lane, length, from + Float.BYTES);
      }
      lane += length;
    }
    Arrays.fill(row.real(), lanes, Rows.WIDTH, 0);
    if (!row.isReal()) {
      Arrays.fill(row.imaginary(), lanes, Rows.WIDTH, 0);
    }
  }

  public void store(Row row, long first, int channel) {
    int lanes = (int) Math.min(Rows.WIDTH, count() - first);
    for (int lane = 0; lane < lanes; ) {
      int length = (int) Math.min(lanes - lane, run(first + lane));
      write(at(first + lane, channel), row.real(), row.imaginary(), lane, length);
      lane += length;
    }
  }

  /** Runs {@link #forTiles(long, Function)} over these voxels. */
  public void forTiles(Function<Rows, LongConsumer> worker) {
    forTiles(count(), worker);
  }

  /**
   * Runs a loop over tiles of a row's width, in parallel.
   *
   * @param worker makes one thread's task, which takes the number of a tile's first item
   */
  public void forTiles(long items, Function<Rows, LongConsumer> worker) {
    record Hand(Rows rows, LongConsumer task) {}
    RowKernels kernels =
        Kernels.vector(RowKernels.class, View.of(array)).orElse(RowOperation::byDefinition);
    Map<Integer, Hand> hands = new ConcurrentHashMap<>();
    Pool.run(
        Math.toIntExact(Math.ceilDiv(items, Rows.WIDTH)),
        Integer.MAX_VALUE,
        (tile, thread) -> {
          Cancellation.check("the voxel-wise computation");
          Hand hand =
              hands.computeIfAbsent(
                  thread,
                  _ -> {
                    Rows rows = new Rows(kernels);
                    return new Hand(rows, worker.apply(rows));
                  });
          hand.rows.release(0);
          hand.task.accept((long) tile * Rows.WIDTH);
        });
  }

  @Override
  public void close() {
    array.close();
  }

  private static void read(float[] part, int lane, int length, long from) {
    for (int i = 0; i < length; i++) {
      part[lane + i] = Raw.getFloat(from + (long) i * View.ELEMENT);
    }
  }

  private static void write(long to, float[] real, float[] imaginary, int lane, int length) {
    for (int i = 0; i < length; i++) {
      Raw.setComplex(to + (long) i * View.ELEMENT, real[lane + i], imaginary[lane + i]);
    }
  }
}
