#include "watch.h"

#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/mman.h>

#include "blocks.h"
#include "faults.h"

/* Reused and never freed, so that the signal handler can walk the list without a lock. */
struct watch {
  _Atomic int64_t cut_short;
  _Atomic int64_t start;
  _Atomic int64_t bytes;
  struct watch* older;
};

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static struct watch* _Atomic newest;

int64_t bartj_watch_mapping(int64_t start, int64_t bytes) {
  pthread_mutex_lock(&mutex);
  if (!newest)
    faults_keep(SIGBUS);
  struct watch* watch = newest;
  while (watch && watch->start)
    watch = watch->older;
  if (!watch && (watch = calloc(1, sizeof *watch))) {
    watch->older = newest;
    newest = watch;
  }
  if (watch) {
    watch->cut_short = 0;
    watch->bytes = bytes;
    watch->start = start;
  }
  pthread_mutex_unlock(&mutex);
  return (int64_t)watch;
}

bool watch_repair(const void* address) {
  int64_t page = (int64_t)address / PAGE_BYTES * PAGE_BYTES;
  for (struct watch* watch = newest; watch; watch = watch->older) {
    int64_t start = watch->start, end = start + watch->bytes;
    if (start && page >= start && page < end && watch->start == start) {
      watch->cut_short = 1;
      return mmap((void*)page, (size_t)(end - page), PROT_READ | PROT_WRITE,
                  MAP_FIXED | MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0) != MAP_FAILED;
    }
  }
  return false;
}
