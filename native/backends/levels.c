// BART's hot loops exist once for each level: backends.cmake compiles the copies and sends BART's references here.
#include "levels.h"

#include <complex.h>
#include <stdatomic.h>

#include "iter/vec.h"
#include "num/linalg.h"
#include "num/vecops.h"
#include "wavelet/wavelet.h"

// The baseline is BART's own.
#define COPIES(name)                                                                \
  extern typeof(name) __real_##name, name##_level1, name##_level2, name##_level3; \
  static typeof(name)* const name##_at[] = {&__real_##name, &name##_level1, &name##_level2, &name##_level3}

COPIES(cpu_ops);
COPIES(cpu_iter_ops);
COPIES(wavelet_thresh);
COPIES(orthiter);

static atomic_int current_level;

// The tables of element-wise loops behind md_* and the solvers. Each entry is valid at every moment of a change.
struct vec_ops __wrap_cpu_ops;
struct vec_iter_s __wrap_cpu_iter_ops;

__attribute__((constructor)) static void start_at_baseline(void) { levels_select(0); }

void levels_select(int level) {
  current_level = level;
  __wrap_cpu_ops = *cpu_ops_at[level];
  __wrap_cpu_iter_ops = *cpu_iter_ops_at[level];
}

int levels_current(void) { return current_level; }

void __wrap_wavelet_thresh(int N, float threshold, unsigned long axes, unsigned long joint_axes, const long shifts[N],
                           const long sizes[N], complex float* out, const complex float* in, const long coarsest[N],
                           long taps, const float filter[2][2][taps]) {
  wavelet_thresh_at[current_level](N, threshold, axes, joint_axes, shifts, sizes, out, in, coarsest, taps, filter);
}

void __wrap_orthiter(int M, int N, int iterations, float values[M], complex float vectors[M][N],
                     const complex float matrix[N][N]) {
  orthiter_at[current_level](M, N, iterations, values, vectors, matrix);
}
