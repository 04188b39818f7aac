#ifndef BARTJ_FFT_PLAN_H
#define BARTJ_FFT_PLAN_H

#include <complex.h>
#include <stdbool.h>

#include "bartj.h"

// Runs a plan on as many of the calling thread's OpenMP threads as it deserves. Returns false if memory ran out.
bool plan_run(const struct bartj_fft* plan, const complex float* in, complex float* out);

#endif
