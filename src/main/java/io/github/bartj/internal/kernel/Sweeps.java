package io.github.bartj.internal.kernel;

/** Makes sweeps on vector kernels. */
public interface Sweeps {
  Sweep.Fused plan(long elements);
}
