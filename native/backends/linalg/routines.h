// The table of BLAS and LAPACK routines, filled from several libraries in turn.
#ifndef BARTJ_ROUTINES_H
#define BARTJ_ROUTINES_H

#include <stdbool.h>
#include <stddef.h>

#include "text.h"

#define ROUTINES(X)                                                                                             \
  X(caxpy) X(cdotu) X(cgemm) X(cgemv) X(cgeru) X(cherk) X(cscal) X(csyrk) X(saxpy) X(sdot) X(sgemm) X(sgemv)    \
  X(sger) X(sscal) X(cgees) X(cgeqrf) X(cgesdd) X(cgesvd) X(cgetrf) X(cgetri) X(cheev) X(cheevr) X(chegv)       \
  X(cpotrf) X(ctrsyl) X(ctrtri) X(ctrtrs) X(cungqr) X(sgesv) X(sgetrf) X(sgetri) X(zgees) X(zgesdd) X(zheev)

#define ROUTINE_CONSTANT(name) ROUTINE_##name,
enum routine { ROUTINES(ROUTINE_CONSTANT) ROUTINE_COUNT };

// One call in progress.
struct call {
  void* function;
  const struct source* source;
  int former_threads;
};

// Both need the library lock.
int routines_choose(const char* choice, struct bartj_error* error);
void routines_describe(struct text* report);

// Fills the table, unless that is done.
int routines_load(struct bartj_error* error);

// Both raise BART's error if the table cannot be filled.
bool routine_may_read_ahead(enum routine routine);
struct call routine_begin(enum routine routine);
void routine_end(struct call call);

// Calls a routine by Fortran's convention, which every library offers. The trailing arguments are the
// lengths of its one-letter options; a routine with fewer options ignores them.
#define FORTRAN(name, ...)                                                                    \
  do {                                                                                        \
    struct call call = routine_begin(ROUTINE_##name);                                         \
    ((void (*)(const void*, ...))call.function)(__VA_ARGS__, (size_t)1, (size_t)1, (size_t)1); \
    routine_end(call);                                                                        \
  } while (0)

#endif
