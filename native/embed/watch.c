#include "watch.h"

#include <errno.h>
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
  /* The size of a piece is 0 without a budget. */
  _Atomic int64_t piece, budget, opened;
  struct watch* older;
};

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static struct watch* _Atomic newest;

/* Keeps the count of opened pieces true. Its holders touch no mapping, so the handler cannot interrupt one. */
static pthread_mutex_t paging = PTHREAD_MUTEX_INITIALIZER;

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
    watch->cut_short = watch->piece = watch->opened = 0;
    watch->bytes = bytes;
    watch->start = start;
  }
  pthread_mutex_unlock(&mutex);
  return (int64_t)watch;
}

/* A thread that was reading a piece just touches it again. */
static void close_all(struct watch* watch) {
  watch->opened = 0;
  mprotect((void*)watch->start, (size_t)watch->bytes, PROT_NONE);
  madvise((void*)watch->start, (size_t)watch->bytes, MADV_DONTNEED);
}

void bartj_watch_budget(int64_t handle, int64_t budget, int64_t piece) {
  struct watch* watch = (struct watch*)handle;
  bool first = !watch->piece;
  if (first)
    faults_keep(SIGSEGV);
  pthread_mutex_lock(&paging);
  watch->budget = budget;
  watch->piece = piece;
  if (first || watch->opened > budget)
    close_all(watch);
  pthread_mutex_unlock(&paging);
}

static bool open_piece(struct watch* watch, int64_t address) {
  int64_t piece = watch->piece;
  int64_t offset = (address - watch->start) / piece * piece;
  void* start = (void*)(watch->start + offset);
  size_t bytes = (size_t)(watch->bytes - offset < piece ? watch->bytes - offset : piece);
  pthread_mutex_lock(&paging);
  /* Scattered pieces can also use up the number of mappings that a process may have. */
  bool open = watch->opened + piece <= watch->budget && mprotect(start, bytes, PROT_READ | PROT_WRITE) == 0;
  if (!open) {
    close_all(watch);
    open = mprotect(start, bytes, PROT_READ | PROT_WRITE) == 0;
  }
  watch->opened += piece;
  pthread_mutex_unlock(&paging);
  return open;
}

static bool replace_lost_pages(struct watch* watch, int64_t page) {
  watch->cut_short = 1;
  return mmap((void*)page, (size_t)(watch->start + watch->bytes - page), PROT_READ | PROT_WRITE,
              MAP_FIXED | MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0) != MAP_FAILED;
}

bool watch_repair(int signal, const void* address) {
  int64_t page = (int64_t)address / PAGE_BYTES * PAGE_BYTES;
  for (struct watch* watch = newest; watch; watch = watch->older) {
    int64_t start = watch->start, end = start + watch->bytes;
    if (start && page >= start && page < end && watch->start == start) {
      int interrupted_errno = errno;
      bool repaired = signal == SIGBUS ? replace_lost_pages(watch, page) : watch->piece && open_piece(watch, page);
      errno = interrupted_errno;
      return repaired;
    }
  }
  return false;
}
