// The part of FFTW's interface that BART uses. The prefix keeps these from capturing FINUFFT's calls.
#ifndef BARTJ_SHIM_FFTW3_H
#define BARTJ_SHIM_FFTW3_H

#include <stdio.h>  // BART relies on FFTW's header for this.

typedef struct bartj_fft* fftwf_plan;

typedef struct {
  long n, is, os;
} fftwf_iodim64;

#define FFTW_MEASURE 0u
#define FFTW_ESTIMATE 64u

#define fftwf_plan_guru64_dft shim_fft_plan
#define fftwf_execute_dft shim_fft_execute
#define fftwf_destroy_plan shim_fft_destroy

// Threads and wisdom are settled behind the plan.
#define fftwf_init_threads() ((void)0)
#define fftwf_cleanup_threads() ((void)0)
#define fftwf_plan_with_nthreads(count) ((void)(count))
#define fftwf_import_wisdom_from_filename(name) ((void)(name))
#define fftwf_export_wisdom_to_filename(name) ((void)(name))

fftwf_plan shim_fft_plan(int rank, const fftwf_iodim64* axes, int loop_rank, const fftwf_iodim64* loops,
                         _Complex float* in, _Complex float* out, int sign, unsigned flags);
void shim_fft_execute(fftwf_plan plan, _Complex float* in, _Complex float* out);
void shim_fft_destroy(fftwf_plan plan);

#endif
