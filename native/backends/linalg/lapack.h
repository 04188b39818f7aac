// What the LAPACK wrappers offer beyond the routines that BART calls.
#ifndef BARTJ_LAPACK_H
#define BARTJ_LAPACK_H

#include "shim/lapacke.h"

// Results besides LAPACK's own info.
enum { LAPACK_NOT_FINITE = -1000, LAPACK_NO_MEMORY = -1010 };

// The `count` largest eigenpairs of a matrix given by its lower triangle, in ascending order.
int shim_cheevr(int n, _Complex float* a, int count, float* w, _Complex float* z);

#endif
