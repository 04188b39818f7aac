// FFTW's guru interface, as BART calls it.
#include "embed/embed.h"
#include "fft/plan.h"
#include "misc/misc.h"
#include "shim/fftw3.h"

static void release(void* plan) { bartj_fft_destroy(plan); }

fftwf_plan shim_fft_plan(int rank, const fftwf_iodim64* axes, int loop_rank, const fftwf_iodim64* loops,
                         complex float* in, complex float* out, int sign, unsigned flags) {
  (void)in, (void)out, (void)flags;  // A plan serves any addresses, and each library has its own way to plan.
  struct bartj_dimension dimensions[rank + loop_rank];
  int count = 0;
  for (int i = 0; i < rank + loop_rank; i++) {
    fftwf_iodim64 given = i < rank ? axes[i] : loops[i - rank];
    if (i < rank || given.n > 1) dimensions[count++] = (struct bartj_dimension){given.n, given.is, given.os};
  }
  struct bartj_error failure;
  fftwf_plan plan = bartj_fft_create(rank, count, dimensions, sign > 0 ? BARTJ_FFT_INVERSE : 0, 1, &failure);
  if (!plan) error("%s\n", failure.message);
  embed_defer(release, plan);
  return plan;
}

void shim_fft_execute(fftwf_plan plan, complex float* in, complex float* out) {
  if (!plan_run(plan, in, out)) error("out of memory in the FFT\n");
}

void shim_fft_destroy(fftwf_plan plan) {
  embed_undefer(plan);
  bartj_fft_destroy(plan);
}
