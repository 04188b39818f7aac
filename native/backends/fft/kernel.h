// The chosen library's transforms of single blocks, which are costly to make and so outlive their plans in a cache.
#ifndef BARTJ_FFT_KERNEL_H
#define BARTJ_FFT_KERNEL_H

#include "fft/engine.h"
#include "library.h"

struct kernel {
  struct block block;
  const struct engine* engine;
  void* transform;
  size_t spare_bytes;

  const struct library* library;
  int users;
  struct kernel* older;
};

extern const struct engine mkl_engine, fftw_engine;

// These need the library lock.
int kernels_choose(const char* choice, struct bartj_error* error);
void kernels_describe(struct text* report);
void fftw_keep_wisdom_in(const char* folder);

// The kernel's block may be interleaved although that was not asked for. Returns NULL on failure.
struct kernel* kernel_acquire(struct block block, struct bartj_error* error);
void kernel_release(struct kernel* kernel);

#endif
