// Intel's MKL, which serves both the linear algebra and the FFT.
#ifndef BARTJ_MKL_H
#define BARTJ_MKL_H

#include "library.h"

extern const char* const mkl_files[];

bool mkl_is(const struct library* library);

// Selects 32-bit integers and our OpenMP runtime. Returns NULL, or why this copy is unfit.
const char* mkl_prepare(struct library* library);

// Sets the calling thread's count and returns the former one, where 0 stands for MKL's global count.
typedef int mkl_thread_setter(int count);
mkl_thread_setter* mkl_threads(const struct library* library);

#endif
