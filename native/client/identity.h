/* Decides which callers may share a worker. */
#ifndef IDENTITY_H
#define IDENTITY_H

#include <stdint.h>

/*
 * A hash of all that a worker inherits and cannot change for a command. It first makes the paths in settings absolute,
 * since a worker loads its libraries whenever it needs them.
 */
uint64_t identity_of_caller(void);

#endif
