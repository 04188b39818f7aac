package io.github.bartj.internal.device;

import io.github.bartj.internal.kernel.NufftEngine;
import io.github.bartj.internal.kernel.Primitives;
import io.github.bartj.internal.memory.Buffer;
import io.github.bartj.internal.memory.DeviceMemory;
import io.github.bartj.internal.memory.View;
import org.jspecify.annotations.Nullable;

/**
 * What the library needs of a device other than the host. Its name is its {@code toString}.
 *
 * <p>A device's addresses are negative, so that host code which is handed one throws instead of
 * crashing. The caller holds the buffers of all views, and any thread may call.
 */
public interface DeviceBackend extends DeviceMemory {
  /** The device on which a buffer lies; null for the host. */
  static @Nullable DeviceBackend of(Buffer buffer) {
    return (DeviceBackend) buffer.device();
  }

  Primitives primitives();

  /** Plans what {@link DeviceFft} builds any transform from. */
  BatchedFft planFft(Batch batch);

  /**
   * The problem's coordinates lie on the host; the addresses of the transforms are the device's.
   */
  NufftEngine planNufft(NufftEngine.Problem problem);

  /**
   * Unscaled transforms in place, in the layout that cuFFT takes. Steps count elements.
   *
   * @param sizes one to three adjacent axes, fastest first
   * @param stride the step along the first of them
   * @param distance the step from one transform to the next
   */
  record Batch(long[] sizes, long stride, long distance, long count, boolean inverse) {}

  /** A planned batch, which holds its work area. */
  interface BatchedFft extends AutoCloseable {
    /** Transforms the batch that starts this many elements into a contiguous view. */
    void execute(View data, long offset);

    @Override
    void close();
  }
}
