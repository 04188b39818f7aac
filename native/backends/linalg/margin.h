// OpenBLAS's complex gemv and dot, as GCC 12 vectorises them, load the element that would follow a vector's last.
// LAPACK passes the rows of a matrix as vectors, so a call can read up to one column past the matrix. Debian 12's
// 0.3.21 does. No allocator can promise that much room after a mapped file or a caller's array, so the call gets a copy.
#ifndef BARTJ_MARGIN_H
#define BARTJ_MARGIN_H

#include <stdbool.h>
#include <stddef.h>

#include "linalg/routines.h"

// A column-major matrix in bytes. A vector is one row, whose stride is the step from column to column.
struct matrix {
  char* start;
  size_t column_bytes, step, columns;
  bool written;
  // Null while the call can use the matrix where it is.
  char* copy;
  void* allocation;
};

// Returns false if a copy is needed and there is no memory for it.
bool margin_provide(enum routine routine, struct matrix* matrix);

// Copies back what the call may have written.
void margin_finish(struct matrix* matrix);

#define MARGIN(routine, array, rows, stride, count, is_written, on_failure)                                       \
  __attribute__((cleanup(margin_finish))) struct matrix array##_matrix = {                                        \
      (char*)(array), (rows) * sizeof *(array), (stride) * sizeof *(array), (count), (is_written), NULL, NULL};    \
  if (!margin_provide(ROUTINE_##routine, &array##_matrix)) on_failure;                                            \
  if (array##_matrix.copy) array = (void*)array##_matrix.copy

#endif
