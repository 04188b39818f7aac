package io.github.bartj.internal.memory;

/** Where one allocation lies, and which streams may still be working on it. */
public final class Residence {
  private final DeviceMemory device;

  // Guarded by the device's lock.
  public int lastWriter;

  /** One bit for each stream that has used the memory since that write, the writer included. */
  public int users;

  public Residence(DeviceMemory device) {
    this.device = device;
  }

  public DeviceMemory device() {
    return device;
  }
}
