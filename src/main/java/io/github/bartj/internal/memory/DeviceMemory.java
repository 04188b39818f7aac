package io.github.bartj.internal.memory;

/** The memory of a device other than the host. Its name is its {@code toString}. */
public interface DeviceMemory {
  /** Memory with undefined contents; throws {@link OutOfMemoryError} if there is no room. */
  Buffer allocate(long bytes);

  long totalBytes();

  /** The bytes in open buffers, the work areas of FFT plans included. */
  long liveBytes();

  /** Fills a contiguous view from host memory. */
  void upload(View target, long hostAddress);

  /** Copies a contiguous view to host memory. */
  void download(long hostAddress, View source);
}
