package io.github.bartj.internal.kernel;

/** The kernels of voxel-wise formulas and fits. */
public interface RowKernels {
  RowOperation.Kernel of(RowOperation operation);
}
