#ifndef BARTJ_GRIDDING_H
#define BARTJ_GRIDDING_H

#include "bartj.h"

// The `grid` of every driver: BART's kernel runs wherever the arrays lie.
int gridding_run(const struct bartj_gridding* gridding, struct bartj_error* error);

#endif
