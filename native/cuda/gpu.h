// The process's one GPU, as the driver and BART's own code share it.
#ifndef BARTJ_GPU_H
#define BARTJ_GPU_H

#include <cuda_runtime_api.h>
#include <stdbool.h>

#include "bartj.h"

extern struct gpu {
  int index;  // -1 until it is open
  cudaMemPool_t pool;
  cudaStream_t streams[BARTJ_STREAMS];
  int selected;
  // Whether BART's last failure was for want of device memory.
  bool ran_out;
} gpu;

// Allocates in the order of a stream.
cudaError_t gpu_allocate(void** pointer, size_t bytes, cudaStream_t stream);

// Whether the address lies in memory that this GPU's kernels can use.
bool gpu_holds(const void* pointer);

// Gives BART its cuBLAS handles, which every command makes it forget. Call it under a guard.
void gpu_prepare_bart(void);

#endif
