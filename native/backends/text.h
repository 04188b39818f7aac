// Messages and reports, written into the caller's buffer.
#ifndef BARTJ_TEXT_H
#define BARTJ_TEXT_H

#include "bartj.h"

struct text {
  char* characters;
  long capacity;
  long length;  // of everything appended, whether or not it fitted
};

__attribute__((format(printf, 2, 3))) void text_append(struct text* text, const char* format, ...);

// Fills the error and returns 1.
__attribute__((format(printf, 2, 3))) int fail_with(struct bartj_error* error, const char* format, ...);

#endif
