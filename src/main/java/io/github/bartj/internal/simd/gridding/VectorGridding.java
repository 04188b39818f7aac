package io.github.bartj.internal.simd.gridding;

import io.github.bartj.internal.kernel.Gridding;
import io.github.bartj.internal.kernel.NufftEngine;
import io.github.bartj.internal.memory.Workspace;

/** Plans the batched NUFFT. */
public final class VectorGridding implements Gridding {
  @Override
  public NufftEngine plan(NufftEngine.Problem problem) {
    try (Workspace owner = new Workspace()) {
      return new BatchedNufft(problem, owner);
    }
  }
}
