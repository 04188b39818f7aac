// FINUFFT's single-precision interface, loaded at run time, and what differs between its releases.
#ifndef BARTJ_FINUFFT_H
#define BARTJ_FINUFFT_H

#include <complex.h>

#include "library.h"

// Releases 2.3 to 2.5 agree on these members of finufft_opts. Each has others after them.
struct finufft_options {
  int mode_order;
  int check_bounds;  // On by default in 2.3. Later releases have an option here that is off by default.
  int debug, spread_debug, show_warnings;
  int threads, fftw_flags, sort, polynomial_kernel, pad_kernel;
  double oversampling;
  int spread_mode, batch_size, most_threads_without_atomics;
  int largest_subproblem, kernel_formula;
  int after_known;  // Padding in 2.5, and an option in the releases after it.
  char rest[440];
};

struct finufft {
  int minor_version;
  bool threaded;  // false if it would start a second OpenMP runtime
  void (*default_options)(struct finufft_options*);
  int (*make_plan)(int type, int rank, const long* sizes, int sign, int channels, float tolerance, void** plan,
                   struct finufft_options*);
  int (*set_points)(void* plan, long count, float* x, float* y, float* z, long, float*, float*, float*);
  int (*execute)(void* plan, complex float* samples, complex float* images);
  int (*destroy)(void* plan);
};

// These need the library lock. A path of "" leaves it to the search, which must succeed if `required`.
int finufft_choose(const char* path, bool required, struct bartj_error* error);
void finufft_describe(struct text* report);

// Loads the chosen library, if that is still to do.
int finufft_get(struct finufft* api, struct bartj_error* error);

// The tolerance at which this release follows a policy.
double finufft_request_for(const struct finufft* api, const struct bartj_nufft_policy* policy, int rank);

#endif
