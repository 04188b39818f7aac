package io.github.bartj.internal.device;

/** The optional CUDA core. */
public final class Cuda {
  private Cuda() {}

  /** Returns the GPU of this number, or says why there is none. */
  public static Accelerator open(int index) {
    throw new IllegalStateException("cannot use cuda:" + index + ": the CUDA core is not built");
  }
}
