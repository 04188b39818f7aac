package io.github.bartj.internal.device;

/** Where one allocation lies, and which streams may still be working on it. */
public final class Residence {
  private final DeviceBackend device;

  // Guarded by the device's lock.
  int lastWriter;

  /** One bit for each stream that has used the memory since that write, the writer included. */
  int users;

  public Residence(DeviceBackend device) {
    this.device = device;
  }

  public DeviceBackend device() {
    return device;
  }
}
