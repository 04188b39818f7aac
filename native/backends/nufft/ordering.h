// Makes FINUFFT's sums repeatable. Its threads each spread a share of the samples and add it to the grid in a critical
// section, in the order in which they finish. With these stand-ins for its OpenMP calls, they add in the shares' order.
#ifndef BARTJ_ORDERING_H
#define BARTJ_ORDERING_H

#include <stdbool.h>

// For a FINUFFT that nobody has used yet. Returns false if the library could not be changed.
bool ordering_install(void* handle);

#endif
