#include "threads.h"

#include <dlfcn.h>
#include <omp.h>
#include <stdatomic.h>

#include "nufft/policy.h"

static atomic_int thread_count = 1;
static atomic_bool command_runs;
static atomic_flag team_taken = ATOMIC_FLAG_INIT;

void threads_set_count(int count) { thread_count = count; }

int threads_count(void) { return thread_count; }

void threads_describe(struct text* report) {
  Dl_info runtime;
  if (dladdr((void*)omp_get_max_threads, &runtime))
    text_append(report, "library\topenmp\tlibgomp\tloaded\t%s\t\t\n", runtime.dli_fname);
}

void threads_share_runtime(void) { dlopen(OPENMP_RUNTIME, RTLD_LAZY | RTLD_NOLOAD | RTLD_GLOBAL); }

// OpenMP keeps these settings for each calling thread. Other users of the runtime, such as PyTorch, read them too.
static _Thread_local struct {
  int depth, count, levels;
} caller;

static int apply(int count) {
  if (caller.depth++ == 0) {
    caller.count = omp_get_max_threads();
    caller.levels = omp_get_max_active_levels();
  }
  omp_set_num_threads(count);
  omp_set_max_active_levels(1);
  return count;
}

static void restore(void) {
  if (--caller.depth > 0) return;
  omp_set_num_threads(caller.count);
  omp_set_max_active_levels(caller.levels);
}

void backends_enter(void) {
  command_runs = true;
  apply(thread_count);
  policy_begin_command();
}

void backends_leave(void) {
  restore();
  command_runs = false;
}

int threads_enter(bool threaded) {
  int count = thread_count;
  return apply(threaded && count > 1 && !command_runs && !atomic_flag_test_and_set(&team_taken) ? count : 1);
}

void threads_leave(int granted) {
  restore();
  if (granted > 1) atomic_flag_clear(&team_taken);
}

int threads_available(void) { return omp_in_parallel() ? 1 : omp_get_max_threads(); }
