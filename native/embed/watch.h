/*
 * Watches the files that Java has mapped, whichever kernel or library is reading them: keeps the process alive when one
 * is cut short, and keeps its resident pages within a budget.
 */
#ifndef EMBED_WATCH_H
#define EMBED_WATCH_H

#include <stdbool.h>

#include "bartj.h"

/*
 * Watches a mapping. Returns the address of two 64-bit words, or 0 if there is no memory. The first becomes 1 once
 * zeros have taken the place of lost pages. Writing 0 to the second ends the watch, and must come before the unmapping.
 */
BARTJ_API int64_t bartj_watch_mapping(int64_t start, int64_t bytes);

/*
 * From now on the mapping, which must be shared or never written to, is inaccessible but for the pieces that were touched. When those
 * pass the budget, all are dropped. A system call cannot touch a piece. The size of a piece is a multiple of a page.
 */
BARTJ_API void bartj_watch_budget(int64_t handle, int64_t budget, int64_t piece);

/* For the handler of SIGBUS and SIGSEGV. Returns whether the address was in a watched mapping, and can now be read. */
bool watch_repair(int signal, const void* address);

#endif
