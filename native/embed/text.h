/* BART's printed text. It goes to the job, to the process's descriptors, or into a guarded call's error. */
#ifndef EMBED_TEXT_H
#define EMBED_TEXT_H

#include "frames.h"

/* Adds the core's own account of a failure, and writes out what is still buffered. */
void text_end(struct run* command);

#endif
