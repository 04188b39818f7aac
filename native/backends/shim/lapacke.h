// The part of LAPACKE that BART uses. The prefix keeps these from capturing another library's calls.
#ifndef BARTJ_SHIM_LAPACKE_H
#define BARTJ_SHIM_LAPACKE_H

// Storage is always column-major, so the layout is dropped.
#define LAPACKE_cgees(layout, ...) shim_cgees(__VA_ARGS__)
#define LAPACKE_cgeqrf(layout, ...) shim_cgeqrf(__VA_ARGS__)
#define LAPACKE_cgesdd(layout, ...) shim_cgesdd(__VA_ARGS__)
#define LAPACKE_cgesvd(layout, ...) shim_cgesvd(__VA_ARGS__)
#define LAPACKE_cgetrf(layout, ...) shim_cgetrf(__VA_ARGS__)
#define LAPACKE_cgetri(layout, ...) shim_cgetri(__VA_ARGS__)
#define LAPACKE_cheev(layout, ...) shim_cheev(__VA_ARGS__)
#define LAPACKE_chegv(layout, ...) shim_chegv(__VA_ARGS__)
#define LAPACKE_cpotrf(layout, ...) shim_cpotrf(__VA_ARGS__)
#define LAPACKE_ctrsyl(layout, ...) shim_ctrsyl(__VA_ARGS__)
#define LAPACKE_ctrtri(layout, ...) shim_ctrtri(__VA_ARGS__)
#define LAPACKE_ctrtrs(layout, ...) shim_ctrtrs(__VA_ARGS__)
#define LAPACKE_cungqr(layout, ...) shim_cungqr(__VA_ARGS__)
#define LAPACKE_sgesv(layout, ...) shim_sgesv(__VA_ARGS__)
#define LAPACKE_sgetrf(layout, ...) shim_sgetrf(__VA_ARGS__)
#define LAPACKE_sgetri(layout, ...) shim_sgetri(__VA_ARGS__)
#define LAPACKE_zgees(layout, ...) shim_zgees(__VA_ARGS__)
#define LAPACKE_zgesdd(layout, ...) shim_zgesdd(__VA_ARGS__)
#define LAPACKE_zheev(layout, ...) shim_zheev(__VA_ARGS__)

// Each returns LAPACK's info: 0 on success.
int shim_cgees(char jobvs, char sort, void* select, int n, _Complex float* a, int lda, int* sdim, _Complex float* w,
               _Complex float* vs, int ldvs);
int shim_cgeqrf(int m, int n, _Complex float* a, int lda, _Complex float* tau);
int shim_cgesdd(char jobz, int m, int n, _Complex float* a, int lda, float* s, _Complex float* u, int ldu,
                _Complex float* vt, int ldvt);
int shim_cgesvd(char jobu, char jobvt, int m, int n, _Complex float* a, int lda, float* s, _Complex float* u, int ldu,
                _Complex float* vt, int ldvt, float* superb);
int shim_cgetrf(int m, int n, _Complex float* a, int lda, int* pivots);
int shim_cgetri(int n, _Complex float* a, int lda, const int* pivots);
int shim_cheev(char jobz, char uplo, int n, _Complex float* a, int lda, float* w);
int shim_chegv(int type, char jobz, char uplo, int n, _Complex float* a, int lda, _Complex float* b, int ldb, float* w);
int shim_cpotrf(char uplo, int n, _Complex float* a, int lda);
int shim_ctrsyl(char trana, char tranb, int sign, int m, int n, const _Complex float* a, int lda,
                const _Complex float* b, int ldb, _Complex float* c, int ldc, float* scale);
int shim_ctrtri(char uplo, char diag, int n, _Complex float* a, int lda);
int shim_ctrtrs(char uplo, char trans, char diag, int n, int nrhs, const _Complex float* a, int lda, _Complex float* b,
                int ldb);
int shim_cungqr(int m, int n, int k, _Complex float* a, int lda, const _Complex float* tau);
int shim_sgesv(int n, int nrhs, float* a, int lda, int* pivots, float* b, int ldb);
int shim_sgetrf(int m, int n, float* a, int lda, int* pivots);
int shim_sgetri(int n, float* a, int lda, const int* pivots);
int shim_zgees(char jobvs, char sort, void* select, int n, _Complex double* a, int lda, int* sdim, _Complex double* w,
               _Complex double* vs, int ldvs);
int shim_zgesdd(char jobz, int m, int n, _Complex double* a, int lda, double* s, _Complex double* u, int ldu,
                _Complex double* vt, int ldvt);
int shim_zheev(char jobz, char uplo, int n, _Complex double* a, int lda, double* w);

#endif
