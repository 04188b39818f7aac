// Precedes BART's vecops.c in the copies for each level. Its sums are kept in double precision, so adding in
// vector lanes instead of one by one changes nothing that a float result shows, and is several times faster.
#define IN_ANY_ORDER __attribute__((optimize("associative-math", "no-signed-zeros", "no-trapping-math")))

static IN_ANY_ORDER double dot(long count, const float* x, const float* y);
static IN_ANY_ORDER double norm(long count, const float* x);
static IN_ANY_ORDER double asum(long count, const float* x);
