// Gives each LAPACK routine its workspace, and refuses matrices that are not finite, on which it may never return.
#include "linalg/lapack.h"

#include <complex.h>
#include <limits.h>
#include <math.h>
#include <stdbool.h>
#include <stdlib.h>

#include "linalg/margin.h"
#include "linalg/routines.h"

static void release(void* variable) { free(*(void**)variable); }

#define SCRATCH(type, name, count)                                                     \
  __attribute__((cleanup(release))) type* name = malloc(((count) + 1) * sizeof(type)); \
  if (!name) return LAPACK_NO_MEMORY

// Until the end of the scope, `array` has room for a column after it.
#define INPUT(routine, array, m, n, ld) MARGIN(routine, array, m, ld, n, false, return LAPACK_NO_MEMORY)
#define OUTPUT(routine, array, m, n, ld) MARGIN(routine, array, m, ld, n, true, return LAPACK_NO_MEMORY)

// Asks a routine how much work space it wants, runs it with that, and returns its info. The arguments
// mention `work`, `lwork` and `info`. The margin covers the rounding of a size that is given as a float.
// The routine keeps matrices there, and no column after one can end beyond twice the size.
#define RETURN_WITH_WORK(type, name, ...)                          \
  int info = 0, lwork = -1;                                        \
  type wanted = 0, *work = &wanted;                                \
  FORTRAN(name, __VA_ARGS__);                                      \
  if (info != 0) return info;                                      \
  if (creal(wanted) >= INT_MAX / 1.001) return LAPACK_NO_MEMORY;   \
  lwork = (int)(creal(wanted) * 1.000001) + 1;                     \
  SCRATCH(type, space, 2 * (size_t)lwork);                         \
  work = space;                                                    \
  FORTRAN(name, __VA_ARGS__);                                      \
  return info

#define RETURN_INFO(name, ...)       \
  int info = 0;                      \
  FORTRAN(name, __VA_ARGS__, &info); \
  return info

// `part` is 'U' or 'L' for a triangle, or 'A' for all.
#define REQUIRE_FINITE(part, m, n, a, lda)                                                       \
  for (long column = 0; column < (n); column++)                                                  \
    for (long row = (part) == 'L' ? column : 0; row < ((part) == 'U' ? column + 1 : (m)); row++) \
      if (!isfinite(creal((a)[row + column * (lda)])) || !isfinite(cimag((a)[row + column * (lda)]))) \
  return LAPACK_NOT_FINITE

static size_t smaller(size_t a, size_t b) { return a < b ? a : b; }

// How many singular vectors of this length a job asks for.
static size_t vector_count(char job, size_t length, size_t other) {
  return job == 'A' ? length : job == 'S' ? smaller(length, other) : 0;
}

static size_t gesdd_real_work(char jobz, size_t m, size_t n) {
  size_t least = smaller(m, n), most = m + n - least;
  return jobz == 'N' ? 7 * least : least * (5 * least + 2 * most + 7);
}

int shim_cgees(char jobvs, char sort, void* select, int n, complex float* a, int lda, int* sdim, complex float* w,
               complex float* vs, int ldvs) {
  REQUIRE_FINITE('A', n, n, a, lda);
  SCRATCH(float, rwork, n);
  SCRATCH(int, bwork, n);
  OUTPUT(cgees, a, n, n, lda);
  OUTPUT(cgees, vs, n, jobvs == 'V' ? n : 0, ldvs);
  RETURN_WITH_WORK(complex float, cgees, &jobvs, &sort, select, &n, a, &lda, sdim, w, vs, &ldvs, work, &lwork, rwork,
                   bwork, &info);
}

int shim_zgees(char jobvs, char sort, void* select, int n, complex double* a, int lda, int* sdim, complex double* w,
               complex double* vs, int ldvs) {
  REQUIRE_FINITE('A', n, n, a, lda);
  SCRATCH(double, rwork, n);
  SCRATCH(int, bwork, n);
  OUTPUT(zgees, a, n, n, lda);
  OUTPUT(zgees, vs, n, jobvs == 'V' ? n : 0, ldvs);
  RETURN_WITH_WORK(complex double, zgees, &jobvs, &sort, select, &n, a, &lda, sdim, w, vs, &ldvs, work, &lwork, rwork,
                   bwork, &info);
}

int shim_cgeqrf(int m, int n, complex float* a, int lda, complex float* tau) {
  REQUIRE_FINITE('A', m, n, a, lda);
  OUTPUT(cgeqrf, a, m, n, lda);
  RETURN_WITH_WORK(complex float, cgeqrf, &m, &n, a, &lda, tau, work, &lwork, &info);
}

int shim_cungqr(int m, int n, int k, complex float* a, int lda, const complex float* tau) {
  OUTPUT(cungqr, a, m, n, lda);
  RETURN_WITH_WORK(complex float, cungqr, &m, &n, &k, a, &lda, tau, work, &lwork, &info);
}

int shim_cgesdd(char jobz, int m, int n, complex float* a, int lda, float* s, complex float* u, int ldu,
                complex float* vt, int ldvt) {
  REQUIRE_FINITE('A', m, n, a, lda);
  SCRATCH(float, rwork, gesdd_real_work(jobz, m, n));
  SCRATCH(int, iwork, 8 * smaller(m, n));
  OUTPUT(cgesdd, a, m, n, lda);
  OUTPUT(cgesdd, u, m, vector_count(jobz, m, n), ldu);
  OUTPUT(cgesdd, vt, vector_count(jobz, n, m), n, ldvt);
  RETURN_WITH_WORK(complex float, cgesdd, &jobz, &m, &n, a, &lda, s, u, &ldu, vt, &ldvt, work, &lwork, rwork, iwork,
                   &info);
}

int shim_zgesdd(char jobz, int m, int n, complex double* a, int lda, double* s, complex double* u, int ldu,
                complex double* vt, int ldvt) {
  REQUIRE_FINITE('A', m, n, a, lda);
  SCRATCH(double, rwork, gesdd_real_work(jobz, m, n));
  SCRATCH(int, iwork, 8 * smaller(m, n));
  OUTPUT(zgesdd, a, m, n, lda);
  OUTPUT(zgesdd, u, m, vector_count(jobz, m, n), ldu);
  OUTPUT(zgesdd, vt, vector_count(jobz, n, m), n, ldvt);
  RETURN_WITH_WORK(complex double, zgesdd, &jobz, &m, &n, a, &lda, s, u, &ldu, vt, &ldvt, work, &lwork, rwork, iwork,
                   &info);
}

int shim_cgesvd(char jobu, char jobvt, int m, int n, complex float* a, int lda, float* s, complex float* u, int ldu,
                complex float* vt, int ldvt, float* superb) {
  (void)superb;  // Of use only after a failure, where BART gives up.
  REQUIRE_FINITE('A', m, n, a, lda);
  SCRATCH(float, rwork, 5 * smaller(m, n));
  OUTPUT(cgesvd, a, m, n, lda);
  OUTPUT(cgesvd, u, m, vector_count(jobu, m, n), ldu);
  OUTPUT(cgesvd, vt, vector_count(jobvt, n, m), n, ldvt);
  RETURN_WITH_WORK(complex float, cgesvd, &jobu, &jobvt, &m, &n, a, &lda, s, u, &ldu, vt, &ldvt, work, &lwork, rwork,
                   &info);
}

int shim_cheev(char jobz, char uplo, int n, complex float* a, int lda, float* w) {
  REQUIRE_FINITE(uplo, n, n, a, lda);
  SCRATCH(float, rwork, 3 * (size_t)n);
  OUTPUT(cheev, a, n, n, lda);
  RETURN_WITH_WORK(complex float, cheev, &jobz, &uplo, &n, a, &lda, w, work, &lwork, rwork, &info);
}

int shim_zheev(char jobz, char uplo, int n, complex double* a, int lda, double* w) {
  REQUIRE_FINITE(uplo, n, n, a, lda);
  SCRATCH(double, rwork, 3 * (size_t)n);
  OUTPUT(zheev, a, n, n, lda);
  RETURN_WITH_WORK(complex double, zheev, &jobz, &uplo, &n, a, &lda, w, work, &lwork, rwork, &info);
}

int shim_cheevr(int n, complex float* a, int count, float* w, complex float* z) {
  REQUIRE_FINITE('L', n, n, a, n);
  int lowest = n - count + 1, found, lrwork = 24 * n, liwork = 10 * n;
  float unused = 0, default_tolerance = 0;
  SCRATCH(int, support, 2 * (size_t)n);
  SCRATCH(float, rwork, lrwork);
  SCRATCH(int, iwork, liwork);
  OUTPUT(cheevr, a, n, n, n);
  OUTPUT(cheevr, z, n, count, n);
  RETURN_WITH_WORK(complex float, cheevr, "V", count == n ? "A" : "I", "L", &n, a, &n, &unused, &unused, &lowest, &n,
                   &default_tolerance, &found, w, z, &n, support, work, &lwork, rwork, &lrwork, iwork, &liwork, &info);
}

int shim_chegv(int type, char jobz, char uplo, int n, complex float* a, int lda, complex float* b, int ldb, float* w) {
  REQUIRE_FINITE(uplo, n, n, a, lda);
  REQUIRE_FINITE(uplo, n, n, b, ldb);
  SCRATCH(float, rwork, 3 * (size_t)n);
  OUTPUT(chegv, a, n, n, lda);
  OUTPUT(chegv, b, n, n, ldb);
  RETURN_WITH_WORK(complex float, chegv, &type, &jobz, &uplo, &n, a, &lda, b, &ldb, w, work, &lwork, rwork, &info);
}

int shim_cgetrf(int m, int n, complex float* a, int lda, int* pivots) {
  REQUIRE_FINITE('A', m, n, a, lda);
  OUTPUT(cgetrf, a, m, n, lda);
  RETURN_INFO(cgetrf, &m, &n, a, &lda, pivots);
}

int shim_sgetrf(int m, int n, float* a, int lda, int* pivots) {
  REQUIRE_FINITE('A', m, n, a, lda);
  RETURN_INFO(sgetrf, &m, &n, a, &lda, pivots);
}

int shim_cgetri(int n, complex float* a, int lda, const int* pivots) {
  OUTPUT(cgetri, a, n, n, lda);
  RETURN_WITH_WORK(complex float, cgetri, &n, a, &lda, pivots, work, &lwork, &info);
}

int shim_sgetri(int n, float* a, int lda, const int* pivots) {
  RETURN_WITH_WORK(float, sgetri, &n, a, &lda, pivots, work, &lwork, &info);
}

int shim_sgesv(int n, int nrhs, float* a, int lda, int* pivots, float* b, int ldb) {
  REQUIRE_FINITE('A', n, n, a, lda);
  REQUIRE_FINITE('A', n, nrhs, b, ldb);
  RETURN_INFO(sgesv, &n, &nrhs, a, &lda, pivots, b, &ldb);
}

int shim_cpotrf(char uplo, int n, complex float* a, int lda) {
  REQUIRE_FINITE(uplo, n, n, a, lda);
  OUTPUT(cpotrf, a, n, n, lda);
  RETURN_INFO(cpotrf, &uplo, &n, a, &lda);
}

int shim_ctrsyl(char trana, char tranb, int sign, int m, int n, const complex float* a, int lda,
                const complex float* b, int ldb, complex float* c, int ldc, float* scale) {
  REQUIRE_FINITE('U', m, m, a, lda);
  REQUIRE_FINITE('U', n, n, b, ldb);
  REQUIRE_FINITE('A', m, n, c, ldc);
  INPUT(ctrsyl, a, m, m, lda);
  INPUT(ctrsyl, b, n, n, ldb);
  OUTPUT(ctrsyl, c, m, n, ldc);
  RETURN_INFO(ctrsyl, &trana, &tranb, &sign, &m, &n, a, &lda, b, &ldb, c, &ldc, scale);
}

int shim_ctrtri(char uplo, char diag, int n, complex float* a, int lda) {
  REQUIRE_FINITE(uplo, n, n, a, lda);
  OUTPUT(ctrtri, a, n, n, lda);
  RETURN_INFO(ctrtri, &uplo, &diag, &n, a, &lda);
}

int shim_ctrtrs(char uplo, char trans, char diag, int n, int nrhs, const complex float* a, int lda, complex float* b,
                int ldb) {
  REQUIRE_FINITE(uplo, n, n, a, lda);
  REQUIRE_FINITE('A', n, nrhs, b, ldb);
  INPUT(ctrtrs, a, n, n, lda);
  OUTPUT(ctrtrs, b, n, nrhs, ldb);
  RETURN_INFO(ctrtrs, &uplo, &trans, &diag, &n, &nrhs, a, &lda, b, &ldb);
}
