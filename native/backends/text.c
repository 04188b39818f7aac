#include "text.h"

#include <stdarg.h>
#include <stdio.h>

void text_append(struct text* text, const char* format, ...) {
  long room = text->capacity - text->length;
  va_list arguments;
  va_start(arguments, format);
  text->length += vsnprintf(room > 0 ? text->characters + text->length : NULL, room > 0 ? room : 0, format, arguments);
  va_end(arguments);
}

int fail_with(struct bartj_error* error, const char* format, ...) {
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(error->message, sizeof error->message, format, arguments);
  va_end(arguments);
  return 1;
}
