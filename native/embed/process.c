#include "process.h"

#include <errno.h>
#include <omp.h>
#include <pthread.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "frames.h"

/* BART's error() ends here too, because its one global jump buffer is never armed. */
[[noreturn]] void contained_exit(int status) { frame_fail(BARTJ_EXITED, status, "%s", ""); }

[[noreturn]] void contained_abort(void) { frame_fail(BARTJ_ABORTED, 128 + SIGABRT, "BART aborted."); }

int contained_raise(int) { frame_fail(BARTJ_ABORTED, 1, "The option -d would stop the whole JVM. Attach a debugger to it instead."); }

/* BART's handlers only report a crash, and ignore a broken pipe as the JVM already does. */
int contained_sigaction(int, const struct sigaction*, struct sigaction*) { return 0; }

/* error() sleeps for as many seconds as its MPI rank, and a sleep of none still takes a timer tick. */
unsigned contained_sleep(unsigned seconds) { return seconds ? sleep(seconds) : 0; }

/* On the command line, a script in BART_TOOLBOX_PATH/commands runs as a child. No other caller starts a program. */
int contained_execv(const char* path, char* const arguments[]) {
  pid_t child;
  errno = frame_command()->job ? ENOENT : posix_spawn(&child, path, nullptr, nullptr, arguments, environ);
  if (errno)
    return -1;
  int status;
  while (waitpid(child, &status, 0) < 0)
    if (errno != EINTR)
      return -1;
  contained_exit(WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status));
}

/* num_init() sets the thread count to this, which leaves bartj's own setting in force. */
int contained_omp_get_num_procs(void) { return omp_get_max_threads(); }

static pthread_mutex_t random_mutex = PTHREAD_MUTEX_INITIALIZER;
static struct random_data random_state;
static int32_t random_table[32];
static bool random_seeded;

/* The sequence that rand() gives in a new process. */
int contained_rand(void) {
  pthread_mutex_lock(&random_mutex);
  if (!random_seeded)
    initstate_r(1, (char*)random_table, sizeof random_table, &random_state);
  random_seeded = true;
  int32_t value;
  random_r(&random_state, &value);
  pthread_mutex_unlock(&random_mutex);
  return value;
}

void process_begin(void) { random_seeded = false; }
