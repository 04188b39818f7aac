// The linear algebra that Java asks for, through the table that BART uses.
#include <complex.h>

#include "linalg/lapack.h"
#include "linalg/routines.h"
#include "shim/cblas.h"
#include "threads.h"

static int finish(int threads, int info, const char* failure, struct bartj_error* error) {
  threads_leave(threads);
  if (info == LAPACK_NOT_FINITE) return fail_with(error, "the matrix holds a NaN or an infinity");
  if (info == LAPACK_NO_MEMORY) return fail_with(error, "out of memory for LAPACK's workspace");
  if (info < 0) return fail_with(error, "LAPACK refused its argument %d", -info);
  return info > 0 ? fail_with(error, "%s", failure) : 0;
}

int bartj_gemm(char transa, char transb, int m, int n, int k, float alpha, long a, int lda, long b, int ldb, float beta,
               long c, int ldc, int threaded, struct bartj_error* error) {
  if (routines_load(error)) return 1;
  int threads = threads_enter(threaded);
  shim_cgemm(transa, transb, m, n, k, &(complex float){alpha}, (void*)a, lda, (void*)b, ldb, &(complex float){beta},
             (void*)c, ldc);
  threads_leave(threads);
  return 0;
}

int bartj_herk(char trans, int n, int k, float alpha, long a, int lda, float beta, long c, int ldc, int threaded,
               struct bartj_error* error) {
  if (routines_load(error)) return 1;
  int threads = threads_enter(threaded);
  FORTRAN(cherk, "L", &trans, &n, &k, &alpha, (void*)a, &lda, &beta, (void*)c, &ldc);
  threads_leave(threads);
  return 0;
}

int bartj_heevr(int n, long a, int count, long values, long vectors, int threaded, struct bartj_error* error) {
  if (routines_load(error)) return 1;
  int threads = threads_enter(threaded);
  int info = shim_cheevr(n, (void*)a, count, (void*)values, (void*)vectors);
  return finish(threads, info, "the eigendecomposition did not converge", error);
}

int bartj_heev(int n, long a, long values, int threaded, struct bartj_error* error) {
  if (routines_load(error)) return 1;
  int threads = threads_enter(threaded);
  int info = shim_cheev('V', 'U', n, (void*)a, n, (void*)values);
  return finish(threads, info, "the eigendecomposition did not converge", error);
}

int bartj_gesdd(int m, int n, long a, long values, long u, long vh, int threaded, struct bartj_error* error) {
  if (routines_load(error)) return 1;
  int threads = threads_enter(threaded);
  int info = shim_cgesdd(u ? 'S' : 'N', m, n, (void*)a, m, (void*)values, (void*)u, m, (void*)vh, m < n ? m : n);
  return finish(threads, info, "the singular value decomposition did not converge", error);
}

int bartj_potrf(int n, long a, int threaded, struct bartj_error* error) {
  if (routines_load(error)) return 1;
  int threads = threads_enter(threaded);
  return finish(threads, shim_cpotrf('L', n, (void*)a, n), "the matrix is not positive definite", error);
}

int bartj_trtrs(char trans, int n, int columns, long a, long b, int threaded, struct bartj_error* error) {
  if (routines_load(error)) return 1;
  int threads = threads_enter(threaded);
  int info = shim_ctrtrs('L', trans, 'N', n, columns, (void*)a, n, (void*)b, n);
  return finish(threads, info, "the matrix is singular", error);
}
