/* What the rest of the core needs in order to call BART, or to be called by it. */
#ifndef EMBED_H
#define EMBED_H

#include "bartj.h"

/*
 * Runs BART code outside a command, on any thread. Returns 0, or nonzero with a message if BART raised an error.
 * The body must not call Java, because an error unwinds by longjmp.
 */
int embed_guard(void (*body)(void*), void* argument, struct bartj_error* error);

/* Has the running command release a handle when it ends, unless embed_undefer comes first. Ignored outside one. */
void embed_defer(void (*release)(void*), void* handle);
void embed_undefer(void* handle);

#endif
