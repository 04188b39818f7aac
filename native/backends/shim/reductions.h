// Precedes BART's vecops.c in the copies for each level. Its sums are kept in double precision, so adding in
// vector lanes instead of one by one changes nothing that a float result shows, and is several times faster.
#define IN_ANY_ORDER __attribute__((optimize("associative-math", "no-signed-zeros", "no-trapping-math")))

static IN_ANY_ORDER double dot(long count, const float* x, const float* y);
static IN_ANY_ORDER double norm(long count, const float* x);
static IN_ANY_ORDER double asum(long count, const float* x);

// The C library's magnitude is this too, but behind a call, which keeps the thresholds from vectorising.
#include <complex.h>
static inline float inline_magnitude(complex float z) {
  return __builtin_sqrt((double)crealf(z) * crealf(z) + (double)cimagf(z) * cimagf(z));
}
#define cabsf inline_magnitude
