/* Carries failures out of OpenMP regions: each thread unwinds to the region's end, and the master goes on from there. */
#include <omp.h>
#include <pthread.h>
#include <stdlib.h>

#include "faults.h"
#include "frames.h"

struct region {
  void (*body)(void*);
  void* argument;
  struct frame* parent;
  atomic_bool broken;

  pthread_mutex_t mutex;
  pthread_cond_t changed;
  int waiting;
  long barriers_passed;
};

/*
 * Idle workers would spin for milliseconds, against the Java pool. libgomp reads this when it is loaded, so the
 * core is linked to be initialised first.
 */
[[gnu::constructor]] static void shorten_spinning(void) {
  if (!getenv("OMP_WAIT_POLICY"))
    setenv("GOMP_SPINCOUNT", "300", false);
}

static void run_member(void* argument) {
  struct region* region = argument;
  struct frame frame;
  frame.run = region->parent->run;
  frame.region = region;
  frame.worker = region->parent->worker + omp_get_thread_num();
  if (frame.run->is_command)
    faults_adopt_thread();
  if (frame_run(&frame, region->body, region->argument))
    return;
  pthread_mutex_lock(&region->mutex);
  region->broken = true;
  pthread_cond_broadcast(&region->changed);
  pthread_mutex_unlock(&region->mutex);
}

void __real_GOMP_parallel(void (*body)(void*), void* argument, unsigned threads, unsigned flags);

void __wrap_GOMP_parallel(void (*body)(void*), void* argument, unsigned threads, unsigned flags) {
  struct frame* parent = frame_current();
  if (!parent) {
    __real_GOMP_parallel(body, argument, threads, flags);
    return;
  }
  struct region region = {body, argument, parent, .mutex = PTHREAD_MUTEX_INITIALIZER, .changed = PTHREAD_COND_INITIALIZER};
  __real_GOMP_parallel(run_member, &region, threads, flags);
  if (region.broken)
    frame_unwind();
}

void __real_GOMP_barrier(void);

/* libgomp's barrier would wait for ever for a thread that has failed. */
void __wrap_GOMP_barrier(void) {
  struct frame* frame = frame_current();
  if (!frame || !frame->region) {
    __real_GOMP_barrier();
    return;
  }
  struct region* region = frame->region;
  pthread_mutex_lock(&region->mutex);
  long passed = region->barriers_passed;
  if (++region->waiting == omp_get_num_threads()) {
    region->waiting = 0;
    region->barriers_passed++;
    pthread_cond_broadcast(&region->changed);
  }
  while (passed == region->barriers_passed && !region->broken)
    pthread_cond_wait(&region->changed, &region->mutex);
  pthread_mutex_unlock(&region->mutex);
  if (region->broken)
    frame_unwind();
}
