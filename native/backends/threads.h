// The one thread count, as it applies to native code.
#ifndef BARTJ_THREADS_H
#define BARTJ_THREADS_H

#include <stdbool.h>

#include "text.h"

#define OPENMP_RUNTIME "libgomp.so.1"

void threads_set_count(int count);
int threads_count(void);

// Reports the runtime that serves the core. One that was in the process first takes the place of ours.
void threads_describe(struct text* report);

// Puts our OpenMP runtime into the global scope, where MKL looks for one and where it precedes a library's own.
void threads_share_runtime(void);

// Bracket a command, on the thread that runs it. A command always has the full count.
void backends_enter(void);
void backends_leave(void);

// Brackets a call from Java, and returns how many threads it may use. One caller at a time gets a team
// and the others compute alone, so that concurrent callers do not multiply the threads.
int threads_enter(bool threaded);
void threads_leave(int granted);

// How many threads a parallel region begun here should have.
int threads_available(void);

#endif
