package io.github.bartj.array;

/** Where an array's elements lie, and so where work on it runs. */
public final class Device {
  private static final Device CPU = new Device();

  private Device() {}

  /** Returns the host. */
  public static Device cpu() {
    return CPU;
  }

  @Override
  public String toString() {
    return "cpu";
  }
}
