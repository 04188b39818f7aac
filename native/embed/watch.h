/* Keeps the process alive when a file that Java has mapped is cut short, whichever library is reading it. */
#ifndef EMBED_WATCH_H
#define EMBED_WATCH_H

#include <stdbool.h>

#include "bartj.h"

/*
 * Watches a mapping. Returns the address of two 64-bit words, or 0 if there is no memory. The first becomes 1 once
 * zeros have taken the place of lost pages. Writing 0 to the second ends the watch, and must come before the unmapping.
 */
BARTJ_API int64_t bartj_watch_mapping(int64_t start, int64_t bytes);

/* For the signal handler. Returns whether the address was in a watched mapping, and can now be read. */
bool watch_repair(const void* address);

#endif
