#include "nufft/ordering.h"

#include <limits.h>
#include <omp.h>
#include <sched.h>
#include <stdatomic.h>

#include "imports.h"

// libgomp's interface to the compiler. The core's own wrapper of GOMP_parallel must not unwind through C++.
void __real_GOMP_parallel(void (*body)(void*), void* argument, unsigned threads, unsigned flags);
bool GOMP_loop_nonmonotonic_dynamic_start(long from, long to, long step, long share, long* first, long* end);
bool GOMP_loop_nonmonotonic_dynamic_next(long* first, long* end);
void GOMP_critical_start(void);

// What a thread holds while it has no share, and while it does not know yet which one it is getting.
static const long NOTHING = LONG_MAX, UNKNOWN = LONG_MIN;

struct team {
  void (*body)(void*);
  void* argument;
  atomic_long* shares;  // for each member, the first iteration of the share that it works on
};

static _Thread_local atomic_long* shares;

static void run_member(void* argument) {
  const struct team* team = argument;
  atomic_long* outer = shares;
  shares = team->shares;
  team->body(team->argument);
  shares = outer;
}

static void parallel(void (*body)(void*), void* argument, unsigned threads, unsigned flags) {
  if (threads == 0) threads = omp_get_max_threads();
  atomic_long held[threads];
  for (unsigned member = 0; member < threads; member++) held[member] = NOTHING;
  __real_GOMP_parallel(run_member, &(struct team){body, argument, held}, threads, flags);
}

static void hold(long share) {
  if (shares) shares[omp_get_thread_num()] = share;
}

static bool first_share(long from, long to, long step, long size, long* first, long* end) {
  hold(UNKNOWN);
  bool more = GOMP_loop_nonmonotonic_dynamic_start(from, to, step, size, first, end);
  hold(more ? *first : NOTHING);
  return more;
}

static bool next_share(long* first, long* end) {
  hold(UNKNOWN);
  bool more = GOMP_loop_nonmonotonic_dynamic_next(first, end);
  hold(more ? *first : NOTHING);
  return more;
}

// Shares are handed out in order, and whoever holds the earliest never waits, so this cannot deadlock.
static void enter_in_turn(void) {
  for (int member = 0; shares && member < omp_get_num_threads(); member++)
    while (shares[member] < shares[omp_get_thread_num()]) sched_yield();
  GOMP_critical_start();
}

bool ordering_install(void* handle) {
  return import_replace(handle, "GOMP_parallel", parallel) &&
         import_replace(handle, "GOMP_loop_nonmonotonic_dynamic_start", first_share) &&
         import_replace(handle, "GOMP_loop_nonmonotonic_dynamic_next", next_share) &&
         import_replace(handle, "GOMP_critical_start", enter_in_turn);
}
