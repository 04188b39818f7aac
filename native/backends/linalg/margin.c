#include "linalg/margin.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

enum { PAGE_BYTES = 4096, LINE_BYTES = 64 };

static void copy_columns(const struct matrix* matrix, char* to, const char* from) {
  for (size_t at = 0; at < matrix->columns * matrix->step; at += matrix->step)
    memcpy(to + at, from + at, matrix->column_bytes);
}

bool margin_provide(enum routine routine, struct matrix* matrix) {
  if (!matrix->start || (ptrdiff_t)matrix->column_bytes <= 0 || (ptrdiff_t)matrix->columns <= 0 ||
      (ptrdiff_t)matrix->step < (ptrdiff_t)matrix->column_bytes)
    return true;
  uintptr_t last = (uintptr_t)matrix->start + (matrix->columns - 1) * matrix->step + matrix->column_bytes - 1;
  if (last / PAGE_BYTES == (last + matrix->step) / PAGE_BYTES || !routine_may_read_ahead(routine)) return true;
  matrix->allocation = malloc((matrix->columns + 1) * matrix->step + LINE_BYTES);
  if (!matrix->allocation) return false;
  // Kernels round differently at another alignment.
  matrix->copy = (char*)matrix->allocation + ((uintptr_t)matrix->start - (uintptr_t)matrix->allocation) % LINE_BYTES;
  copy_columns(matrix, matrix->copy, matrix->start);
  return true;
}

void margin_finish(struct matrix* matrix) {
  if (matrix->copy && matrix->written) copy_columns(matrix, matrix->start, matrix->copy);
  free(matrix->allocation);
}
