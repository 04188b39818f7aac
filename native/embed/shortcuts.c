/* Quicker ways to the same bits, for two calls into the C library that BART makes in its innermost loops. */
#include <complex.h>
#include <math.h>
#include <stdlib.h>

#include "frames.h"

/* Nearly every argument is a pure phase, for which cexpf spends most of its time on special cases. */
complex float contained_cexpf(complex float z) {
  if (crealf(z) != 0)
    return cexpf(z);
  float sine, cosine;
  sincosf(cimagf(z), &sine, &cosine);
  return CMPLXF(cosine, sine);
}

/* BART asks for BART_COMPAT_VERSION for each random number. Its names are literals, and a command's environment is fixed. */
char* contained_getenv(const char* name) {
  static thread_local struct {
    long serial;
    const char* name;
    char* value;
  } last;
  struct run* command = frame_command();
  if (!command)
    return getenv(name);
  if (last.serial != command->serial || last.name != name)
    last = (typeof(last)){command->serial, name, getenv(name)};
  return last.value;
}
