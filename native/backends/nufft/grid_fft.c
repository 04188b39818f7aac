#include "nufft/grid_fft.h"

#include <stdatomic.h>
#include <stdlib.h>

#include "fft/plan.h"
#include "imports.h"

enum { MAX_RANK = 3 };

struct grid_plan {
  struct bartj_fft* transform;
  complex float *in, *out;
};

static _Thread_local bool failed;
static atomic_long count;

// FINUFFT's grids are dense, and FFTW names the slowest axis first.
static struct grid_plan* plan_many(int rank, const int* sizes, int grids, complex float* in, const int* in_sizes,
                                   int in_stride, int in_distance, complex float* out, const int* out_sizes,
                                   int out_stride, int out_distance, int sign, unsigned flags) {
  (void)flags;
  if (rank > MAX_RANK || in_sizes || out_sizes) return NULL;
  struct bartj_dimension dimensions[MAX_RANK + 1];
  long cells = 1;
  for (int axis = 0; axis < rank; cells *= dimensions[axis++].size)
    dimensions[axis] = (struct bartj_dimension){sizes[rank - 1 - axis], cells * in_stride, cells * out_stride};
  dimensions[rank] = (struct bartj_dimension){grids, in_distance, out_distance};
  struct bartj_error ignored;
  struct grid_plan* plan = malloc(sizeof *plan);
  if (plan)
    *plan = (struct grid_plan){
        bartj_fft_create(rank, rank + 1, dimensions, sign > 0 ? BARTJ_FFT_INVERSE : 0, 1, &ignored), in, out};
  return plan;
}

static void execute_on(const struct grid_plan* plan, complex float* in, complex float* out) {
  failed |= !plan || !plan->transform || !plan_run(plan->transform, in, out);
  count++;
}

static void execute(const struct grid_plan* plan) { execute_on(plan, plan ? plan->in : NULL, plan ? plan->out : NULL); }

static void destroy(struct grid_plan* plan) {
  if (plan && plan->transform) bartj_fft_destroy(plan->transform);
  free(plan);
}

static int succeed(void) { return 1; }

bool grid_fft_install(void* handle) {
  return import_replace(handle, "fftwf_init_threads", succeed) &&
         import_replace(handle, "fftwf_plan_with_nthreads", succeed) &&
         import_replace(handle, "fftwf_execute", execute) && import_replace(handle, "fftwf_execute_dft", execute_on) &&
         import_replace(handle, "fftwf_destroy_plan", destroy) &&
         import_replace(handle, "fftwf_plan_many_dft", plan_many);
}

bool grid_fft_is_installed(void* handle) { return import_of(handle, "fftwf_plan_many_dft") == plan_many; }

bool grid_fft_failed(void) {
  bool result = failed;
  failed = false;
  return result;
}

long grid_fft_count(void) { return count; }
