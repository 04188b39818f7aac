/*
 * Watches the files that Java has mapped, whichever kernel or library is reading them: keeps the process alive when one
 * is cut short, and keeps its resident pages within a budget.
 */
#ifndef EMBED_WATCH_H
#define EMBED_WATCH_H

#include <stdbool.h>

#include "bartj.h"

/* For the handler of SIGBUS and SIGSEGV. Returns whether the address was in a watched mapping, and can now be read. */
bool watch_repair(int signal, const void* address);

#endif
