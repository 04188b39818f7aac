#include <complex.h>

#include "linalg/margin.h"
#include "linalg/routines.h"
#include "misc/misc.h"
#include "shim/cblas.h"

#define VECTOR(routine, name, start, count, stride) \
  const complex float* name = start;                \
  MARGIN(routine, name, 1, stride, count, false, error("Out of memory for a copy of a vector.\n"))

void shim_caxpy(int n, const void* alpha, const void* x, int incx, void* y, int incy) {
  FORTRAN(caxpy, &n, alpha, x, &incx, y, &incy);
}

void shim_cdotu(int n, const void* x, int incx, const void* y, int incy, void* result) {
  VECTOR(cdotu, first, x, n, incx);
  VECTOR(cdotu, second, y, n, incy);
  struct call call = routine_begin(ROUTINE_cdotu);
  ((typeof(shim_cdotu)*)call.function)(n, first, incx, second, incy, result);
  routine_end(call);
}

void shim_cgemm(char transa, char transb, int m, int n, int k, const void* alpha, const void* a, int lda,
                const void* b, int ldb, const void* beta, void* c, int ldc) {
  FORTRAN(cgemm, &transa, &transb, &m, &n, &k, alpha, a, &lda, b, &ldb, beta, c, &ldc);
}

void shim_cgemv(char trans, int m, int n, const void* alpha, const void* a, int lda, const void* x, int incx,
                const void* beta, void* y, int incy) {
  VECTOR(cgemv, factors, x, trans == 'N' ? n : m, incx);
  FORTRAN(cgemv, &trans, &m, &n, alpha, a, &lda, factors, &incx, beta, y, &incy);
}

void shim_cgeru(int m, int n, const void* alpha, const void* x, int incx, const void* y, int incy, void* a, int lda) {
  FORTRAN(cgeru, &m, &n, alpha, x, &incx, y, &incy, a, &lda);
}

void shim_cscal(int n, const void* alpha, void* x, int incx) { FORTRAN(cscal, &n, alpha, x, &incx); }

void shim_csyrk(char uplo, char trans, int n, int k, const void* alpha, const void* a, int lda, const void* beta,
                void* c, int ldc) {
  FORTRAN(csyrk, &uplo, &trans, &n, &k, alpha, a, &lda, beta, c, &ldc);
}

void shim_saxpy(int n, float alpha, const float* x, int incx, float* y, int incy) {
  FORTRAN(saxpy, &n, &alpha, x, &incx, y, &incy);
}

float shim_sdot(int n, const float* x, int incx, const float* y, int incy) {
  struct call call = routine_begin(ROUTINE_sdot);
  float result = ((float (*)(const void*, ...))call.function)(&n, x, &incx, y, &incy);
  routine_end(call);
  return result;
}

void shim_sgemm(char transa, char transb, int m, int n, int k, float alpha, const float* a, int lda, const float* b,
                int ldb, float beta, float* c, int ldc) {
  FORTRAN(sgemm, &transa, &transb, &m, &n, &k, &alpha, a, &lda, b, &ldb, &beta, c, &ldc);
}

void shim_sgemv(char trans, int m, int n, float alpha, const float* a, int lda, const float* x, int incx, float beta,
                float* y, int incy) {
  FORTRAN(sgemv, &trans, &m, &n, &alpha, a, &lda, x, &incx, &beta, y, &incy);
}

void shim_sger(int m, int n, float alpha, const float* x, int incx, const float* y, int incy, float* a, int lda) {
  FORTRAN(sger, &m, &n, &alpha, x, &incx, y, &incy, a, &lda);
}

void shim_sscal(int n, float alpha, float* x, int incx) { FORTRAN(sscal, &n, &alpha, x, &incx); }
