/* Notes each lock that BART takes. An error raised while one is held would otherwise hang the next thread to want it. */
#include <omp.h>
#include <threads.h>
#include <time.h>

#include "frames.h"

void GOMP_critical_start(void);
void GOMP_critical_end(void);
void GOMP_critical_name_start(void** name);
void GOMP_critical_name_end(void** name);

static char unnamed_section;

static void end_unnamed_section(void*) { GOMP_critical_end(); }
static void end_section(void* name) { GOMP_critical_name_end(name); }
static void unset_lock(void* lock) { omp_unset_lock(lock); }
static void unlock_mutex(void* mutex) { mtx_unlock(mutex); }

void contained_GOMP_critical_start(void) {
  GOMP_critical_start();
  frame_hold(end_unnamed_section, &unnamed_section);
}

void contained_GOMP_critical_end(void) {
  frame_drop(&unnamed_section);
  GOMP_critical_end();
}

void contained_GOMP_critical_name_start(void** name) {
  GOMP_critical_name_start(name);
  frame_hold(end_section, name);
}

void contained_GOMP_critical_name_end(void** name) {
  frame_drop(name);
  GOMP_critical_name_end(name);
}

void contained_omp_set_lock(omp_lock_t* lock) {
  omp_set_lock(lock);
  frame_hold(unset_lock, lock);
}

void contained_omp_unset_lock(omp_lock_t* lock) {
  frame_drop(lock);
  omp_unset_lock(lock);
}

int contained_mtx_lock(mtx_t* mutex) {
  int result = mtx_lock(mutex);
  frame_hold(unlock_mutex, mutex);
  return result;
}

int contained_mtx_trylock(mtx_t* mutex) {
  int result = mtx_trylock(mutex);
  if (result == thrd_success)
    frame_hold(unlock_mutex, mutex);
  return result;
}

int contained_mtx_unlock(mtx_t* mutex) {
  frame_drop(mutex);
  return mtx_unlock(mutex);
}

/* The thread that would signal may have failed. BART waits in a loop, so waking early is harmless. */
int contained_cnd_wait(cnd_t* condition, mtx_t* mutex) {
  struct timespec deadline;
  timespec_get(&deadline, TIME_UTC);
  deadline.tv_sec++;
  cnd_timedwait(condition, mutex, &deadline);
  frame_check();
  return thrd_success;
}
