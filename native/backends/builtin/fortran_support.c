// The little that reference BLAS and LAPACK need of a Fortran runtime, so that the jar need not ship one.
// This library comes first in their lookup order, so its xerbla also replaces theirs, which ends the process.
#include <complex.h>
#include <string.h>

// LAPACK also reports a bad argument in its info, which the callers check.
void xerbla_(void) {}

void _gfortran_concat_string(size_t length, char* joined, size_t first_length, const char* first, size_t second_length,
                             const char* second) {
  for (size_t i = 0; i < length; i++)
    joined[i] = i < first_length ? first[i] : i - first_length < second_length ? second[i - first_length] : ' ';
}

// Only the replaced xerbla, and routines that the table does not hold, refer to these.
#define UNREACHED(name) \
  void name(void) {}
UNREACHED(_gfortran_etime)
UNREACHED(_gfortran_st_write)
UNREACHED(_gfortran_st_write_done)
UNREACHED(_gfortran_stop_string)
UNREACHED(_gfortran_string_len_trim)
UNREACHED(_gfortran_transfer_character_write)
UNREACHED(_gfortran_transfer_integer_write)

complex float cdotu_(const int* n, const void* x, const int* incx, const void* y, const int* incy);

void cblas_cdotu_sub(int n, const void* x, int incx, const void* y, int incy, complex float* result) {
  *result = cdotu_(&n, x, &incx, y, &incy);
}
