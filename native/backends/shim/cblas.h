// The part of CBLAS that BART uses. The prefix keeps these from capturing another library's calls.
#ifndef BARTJ_SHIM_CBLAS_H
#define BARTJ_SHIM_CBLAS_H

// Every routine may be called from several threads at once, so BART needs no lock of its own.
#ifndef BLAS_THREADSAFE
#define BLAS_THREADSAFE
#endif

enum CBLAS_ORDER { CblasColMajor = 102 };
// The values are the letters that the Fortran routines take.
enum CBLAS_TRANSPOSE { CblasNoTrans = 'N', CblasTrans = 'T', CblasConjTrans = 'C' };
enum CBLAS_UPLO { CblasUpper = 'U', CblasLower = 'L' };

// Storage is always column-major, so the order is dropped.
#define cblas_caxpy shim_caxpy
#define cblas_cdotu_sub shim_cdotu
#define cblas_cgemm(order, ...) shim_cgemm(__VA_ARGS__)
#define cblas_cgemv(order, ...) shim_cgemv(__VA_ARGS__)
#define cblas_cgeru(order, ...) shim_cgeru(__VA_ARGS__)
#define cblas_cscal shim_cscal
#define cblas_csyrk(order, ...) shim_csyrk(__VA_ARGS__)
#define cblas_saxpy shim_saxpy
#define cblas_sdot shim_sdot
#define cblas_sgemm(order, ...) shim_sgemm(__VA_ARGS__)
#define cblas_sgemv(order, ...) shim_sgemv(__VA_ARGS__)
#define cblas_sger(order, ...) shim_sger(__VA_ARGS__)
#define cblas_sscal shim_sscal

void shim_caxpy(int n, const void* alpha, const void* x, int incx, void* y, int incy);
void shim_cdotu(int n, const void* x, int incx, const void* y, int incy, void* result);
void shim_cgemm(char transa, char transb, int m, int n, int k, const void* alpha, const void* a, int lda,
                const void* b, int ldb, const void* beta, void* c, int ldc);
void shim_cgemv(char trans, int m, int n, const void* alpha, const void* a, int lda, const void* x, int incx,
                const void* beta, void* y, int incy);
void shim_cgeru(int m, int n, const void* alpha, const void* x, int incx, const void* y, int incy, void* a, int lda);
void shim_cscal(int n, const void* alpha, void* x, int incx);
void shim_csyrk(char uplo, char trans, int n, int k, const void* alpha, const void* a, int lda, const void* beta,
                void* c, int ldc);
void shim_saxpy(int n, float alpha, const float* x, int incx, float* y, int incy);
float shim_sdot(int n, const float* x, int incx, const float* y, int incy);
void shim_sgemm(char transa, char transb, int m, int n, int k, float alpha, const float* a, int lda, const float* b,
                int ldb, float beta, float* c, int ldc);
void shim_sgemv(char trans, int m, int n, float alpha, const float* a, int lda, const float* x, int incx, float beta,
                float* y, int incy);
void shim_sger(int m, int n, float alpha, const float* x, int incx, const float* y, int incy, float* a, int lda);
void shim_sscal(int n, float alpha, float* x, int incx);

#endif
