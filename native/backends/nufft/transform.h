#ifndef BARTJ_NUFFT_TRANSFORM_H
#define BARTJ_NUFFT_TRANSFORM_H

#include <complex.h>
#include <stdbool.h>

#include "bartj.h"

// As bartj_nufft_execute, on as many of the calling thread's OpenMP threads as the plan deserves.
int transform_run(struct bartj_nufft* plan, int frame, bool adjoint, complex float* images, complex float* samples,
                  struct bartj_error* error);

#endif
