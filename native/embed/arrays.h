/* Arrays in memory, which BART sees as files named *.mem. This stands in for BART's misc/memcfl.c. */
#ifndef EMBED_ARRAYS_H
#define EMBED_ARRAYS_H

#include <stdbool.h>

#include "bartj.h"

/* Offers the job's inputs to the command. It runs inside the command. */
void arrays_begin(struct bartj_job* job);

/* Hands the outputs that the command wrote to the caller. It runs inside the command. */
void arrays_keep_outputs(struct bartj_job* job);

/* Takes them back, for a command that failed after all. */
void arrays_drop_outputs(struct bartj_job* job);

/* Whether BART has made this path from the name of one of the job's arrays. */
bool arrays_named_in(const char* path);

#endif
