package io.github.bartj.array;

import io.github.bartj.internal.Settings;
import io.github.bartj.internal.device.Accelerator;
import io.github.bartj.internal.device.Cuda;
import io.github.bartj.internal.device.DeviceBackend;
import io.github.bartj.internal.memory.Buffer;
import io.github.bartj.internal.memory.View;
import io.github.bartj.internal.memory.Viewed;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Where an array's elements lie, and so where work on it runs. {@link ComplexArray#to} moves an
 * array, and the arrays of one operation must be on one device. Compare devices with {@link
 * #equals}.
 *
 * <p>Work on a GPU is queued, and a call that returns numbers to Java waits for it. Arrays may pass
 * between threads as they do on the host.
 */
public final class Device {
  private static final Device CPU = new Device(null);

  private final @Nullable DeviceBackend backend;

  private Device(@Nullable DeviceBackend backend) {
    this.backend = backend;
  }

  /** Returns the host. */
  public static Device cpu() {
    return CPU;
  }

  /**
   * Returns a GPU, by CUDA's number for it. A process uses one GPU.
   *
   * @throws IllegalStateException if the CUDA core is not built, or there is no such GPU
   */
  public static Device cuda(int index) {
    return new Device(Cuda.open(index));
  }

  /**
   * Returns a device for testing a program without a GPU. It computes on the CPU through the code
   * that drives a GPU, its memory is apart from the host's, and its new arrays hold NaN.
   */
  public static Device reference() {
    return new Device(Accelerator.reference());
  }

  /** Returns {@code cpu}, {@code cuda}, {@code cuda:N} or {@code reference}. */
  public static Device named(String name) {
    return switch (Settings.parseDevice(name)) {
      case "cpu" -> cpu();
      case "reference" -> reference();
      case "cuda" -> cuda(0);
      default -> cuda(Integer.parseInt(name.substring("cuda:".length())));
    };
  }

  /**
   * Returns where reconstructions run that are given arrays on the host: what {@code BARTJ_DEVICE}
   * names, else the host. Their results come back to the host.
   */
  public static Device getDefault() {
    return named(Settings.DEVICE.get());
  }

  /** Sets the {@linkplain #getDefault default} for the whole process. */
  public static void setDefault(Device device) {
    Settings.DEVICE.set(device.toString());
  }

  /**
   * Sets how many streams a GPU's work is spread over, from 1 to 8, as {@code BARTJ_CUDA_STREAMS}
   * does. Each Java thread queues its work on one of them. The default is 1.
   */
  public static void setStreams(int count) {
    Settings.CUDA_STREAMS.set(Settings.checkStreams(count));
  }

  /** Returns whether this is the host. */
  public boolean isHost() {
    return backend == null;
  }

  /** Returns a new array here, whose elements are undefined until they are written. */
  public ComplexArray allocate(Shape shape) {
    long bytes = shape.elements() * View.ELEMENT;
    return owning(backend == null ? Buffer.allocate(bytes) : backend.allocate(bytes), shape);
  }

  /**
   * Returns an array over a caller's contiguous device memory, without a copy. The memory must
   * outlive the array. Closing the array waits for the work on it, and frees nothing.
   */
  public ComplexArray wrap(long pointer, Shape shape) {
    return owning(accelerator().wrap(pointer, shape.elements() * View.ELEMENT), shape);
  }

  /** Returns the device pointer of a contiguous array here, valid until the array is closed. */
  public long pointer(ComplexArray array) {
    View view = View.of(array);
    if (!accelerator().equals(view.buffer().device())
        || !view.isContiguous()
        || view.buffer().isClosed()) {
      throw new IllegalArgumentException(array + " is not an open, contiguous array on " + this);
    }
    return Accelerator.pointer(view);
  }

  /** Makes all later work here wait for what is now queued on a caller's {@code cudaStream_t}. */
  public void runAfter(long stream) {
    accelerator().after(stream);
  }

  /** Makes later work on a caller's {@code cudaStream_t} wait for all that is now queued here. */
  public void runBefore(long stream) {
    accelerator().before(stream);
  }

  /** Returns when all work that is queued here is done. */
  public void synchronize() {
    if (backend instanceof Accelerator accelerator) {
      accelerator.synchronize();
    }
  }

  /**
   * Sets whether freed memory is kept for later arrays, which is the default and is faster, or
   * returned to the driver for other libraries and processes. False also returns what is kept now.
   */
  public void keepFreedMemory(boolean keep) {
    accelerator().keepFreedMemory(keep);
  }

  /** Returns the bytes in the open arrays and plans of a device other than the host. */
  public long liveBytes() {
    return accelerator().liveBytes();
  }

  /** Returns how many arrays were ever copied between this device and the host. */
  public long transfers() {
    return backend instanceof Accelerator accelerator ? accelerator.transfers() : 0;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Device device && Objects.equals(backend, device.backend);
  }

  @Override
  public int hashCode() {
    return Objects.hashCode(backend);
  }

  /** Returns the name that {@link #named} takes. */
  @Override
  public String toString() {
    return backend == null ? "cpu" : backend.toString();
  }

  static Device of(Buffer buffer) {
    DeviceBackend backend = DeviceBackend.of(buffer);
    return backend == null ? CPU : new Device(backend);
  }

  /** Copies between arrays on different devices, and returns the target. */
  static ComplexArray transfer(ComplexArray target, ComplexArray source) {
    if (!target.isContiguous() || !target.shape().equals(source.shape())) {
      try (ComplexArray moved = source.to(target.device())) {
        return target.copyFrom(moved);
      }
    }
    DeviceBackend from = DeviceBackend.of(View.of(source).buffer());
    DeviceBackend to = DeviceBackend.of(View.of(target).buffer());
    try (ComplexArray packed = from != null && to != null ? source.to(CPU) : source.contiguous();
        ComplexArray held = target.share()) {
      if (to != null) {
        to.upload(View.of(held), View.of(packed).address());
      } else {
        Objects.requireNonNull(from).download(View.of(held).address(), View.of(packed));
      }
      return target;
    }
  }

  private static ComplexArray owning(Buffer buffer, Shape shape) {
    return Viewed.array(ComplexArray.class, View.packed(buffer, shape.sizes()), true);
  }

  private Accelerator accelerator() {
    if (backend instanceof Accelerator accelerator) {
      return accelerator;
    }
    throw new UnsupportedOperationException(this + " has no streams and no memory of its own");
  }
}
