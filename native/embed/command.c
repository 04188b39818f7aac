/* Runs a command as if in a process of its own: it starts from BART's initial globals and leaves nothing behind. */
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "arrays.h"
#include "backends/threads.h"
#include "embed.h"
#include "faults.h"
#include "frames.h"
#include "heap.h"
#include "process.h"
#include "resources.h"
#include "stack.h"
#include "staging.h"
#include "text.h"

static _Atomic int64_t jobless_limit;

void bartj_limit_heap(int64_t bytes) { jobless_limit = bytes; }

int main_bart(int argc, char* argv[]);

/* The build moves all of BART's variables into these sections. */
extern char __start_bart_data[], __stop_bart_data[], __start_bart_bss[], __stop_bart_bss[];

static pthread_mutex_t one_at_a_time = PTHREAD_MUTEX_INITIALIZER;
static long commands_run;
static struct bartj_job* _Atomic running_job;

/* Guarded calls may follow a global into the command's heap, so they wait while that is dropped. */
static pthread_rwlock_t globals_lock = PTHREAD_RWLOCK_WRITER_NONRECURSIVE_INITIALIZER_NP;

static char* initial_data;

[[gnu::constructor]] static void save_globals(void) {
  size_t bytes = (size_t)(__stop_bart_data - __start_bart_data);
  initial_data = memcpy(malloc(bytes), __start_bart_data, bytes);
}

static void restore_globals(void) {
  pthread_rwlock_wrlock(&globals_lock);
  memcpy(__start_bart_data, initial_data, (size_t)(__stop_bart_data - __start_bart_data));
  memset(__start_bart_bss, 0, (size_t)(__stop_bart_bss - __start_bart_bss));
  pthread_rwlock_unlock(&globals_lock);
}

struct invocation {
  const char* words;
  int count;
  struct run run;
};

static void invoke(void* argument) {
  struct invocation* invocation = argument;
  struct run* run = &invocation->run;
  arrays_begin(run->job);
  /* BART sets up its file layer only if it is called by this name. */
  char** argv = contained_calloc((size_t)invocation->count + 2, sizeof *argv);
  argv[0] = contained_strdup("bart");
  const char* word = invocation->words;
  for (int i = 1; i <= invocation->count; i++, word += strlen(word) + 1)
    argv[i] = contained_strdup(word);
  int status = main_bart(invocation->count + 1, argv);
  if (status == 0)
    arrays_keep_outputs(run->job);
  run->status = status;
}

static void invoke_on_own_stack(void* invocation) { stack_call(invoke, invocation); }

int32_t bartj_command(const char* words, int32_t count, struct bartj_job* job) {
  pthread_mutex_lock(&one_at_a_time);
  struct invocation invocation = {words, count, {.is_command = true, .serial = ++commands_run, .job = job}};
  struct run* run = &invocation.run;
  /* A guarded call may have built the gridder's table, which fixes the kernel's width. */
  restore_globals();
  backends_enter();
  process_begin();
  heap_begin((size_t)(job ? job->memory_limit : jobless_limit));
  faults_begin();
  running_job = job;
  frame_run(&(struct frame){.run = run}, invoke_on_own_stack, &invocation);
  running_job = nullptr;
  faults_end();
  stack_trim();

  resources_release_all();
  if (run->status == 0 && !staging_commit(run->message, sizeof run->message))
    run->status = 1;
  staging_end();
  if (run->status != 0)
    arrays_drop_outputs(job);
  text_end(run);

  restore_globals();
  size_t peak = heap_end();
  backends_leave();
  pthread_mutex_unlock(&one_at_a_time);
  if (job) {
    job->outcome = (int32_t)run->outcome;
    job->peak_bytes = (int64_t)peak;
  }
  return run->status == 0 ? 0 : (run->status & 0xff) ?: 1;
}

void bartj_job_cancel(struct bartj_job* job) {
  __atomic_store_n(&job->cancelled, 1, __ATOMIC_SEQ_CST);
  if (running_job == job)
    faults_nudge();
}

int embed_guard(void (*body)(void*), void* argument, struct bartj_error* error) {
  struct run run;
  run.is_command = false;
  run.job = nullptr;
  run.failed = false;
  run.message[0] = '\0';
  struct frame frame;
  frame.run = &run;
  frame.region = nullptr;
  frame.worker = 0;
  bool outermost = !frame_current();
  if (outermost)
    pthread_rwlock_rdlock(&globals_lock);
  bool completed = frame_run(&frame, body, argument);
  if (outermost)
    pthread_rwlock_unlock(&globals_lock);
  if (!completed)
    strcpy(error->message, run.message);
  return !completed;
}

/* Its name tells the loader which sources this core was built from. */
BARTJ_API const char BUILD_MARK = 0;
