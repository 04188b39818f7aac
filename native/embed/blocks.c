#include "blocks.h"

#include <pthread.h>
#include <stdint.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "frames.h"

enum {
  HUGE_PAGE_BYTES = 2 << 20,
  /* Inaccessible addresses on both sides of a block, so that an overrun stops before it reaches the JVM's memory. */
  MOAT_BYTES = 4 << 20,
  /* A block with moats takes two of the process's 65530 mappings, while plain neighbours merge into one. */
  MOST_WITH_MOATS = 4096,
  /* What a command leaves mapped for the next one. */
  RESERVE_BYTES = 64 << 20,
  COMMAND_SLACK_BYTES = 8 << 20,
};

/* Newest first. */
struct list {
  struct block ends;
  size_t bytes;
};

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static struct list command = {.ends = {.previous = &command.ends, .next = &command.ends}};
static struct list caller = {.ends = {.previous = &caller.ends, .next = &caller.ends}};
static struct list spare = {.ends = {.previous = &spare.ends, .next = &spare.ends}};

/* The most that was in use since the pool was last idle. Spare blocks fill only the room below it. */
static size_t recent_peak;
static size_t command_peak;
static size_t command_limit;

/* Room above the peak, so that a few small sizes can alternate without being mapped anew. */
static _Atomic size_t slack_bytes;

static int with_moats;
static bool reaper_runs;
static bool used_since_reaping;

static size_t smaller(size_t a, size_t b) { return a < b ? a : b; }
static size_t larger(size_t a, size_t b) { return a > b ? a : b; }
static size_t round_up(size_t value, size_t step) { return (value + step - 1) / step * step; }

static void insert(struct list* list, struct block* block) {
  block->list = list;
  block->previous = &list->ends;
  block->next = list->ends.next;
  block->next->previous = block->previous->next = block;
  list->bytes += block->bytes;
}

static struct block* extract(struct block* block) {
  block->previous->next = block->next;
  block->next->previous = block->previous;
  block->list->bytes -= block->bytes;
  return block;
}

static void unmap_range(char* from, char* to) {
  if (from < to)
    munmap(from, (size_t)(to - from));
}

static char* map_between_moats(size_t bytes) {
  size_t span = bytes + 2 * MOAT_BYTES + HUGE_PAGE_BYTES;
  char* base = mmap(nullptr, span, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (base == MAP_FAILED)
    return MAP_FAILED;
  char* start = (char*)round_up((uintptr_t)base + MOAT_BYTES, HUGE_PAGE_BYTES);
  if (mprotect(start, bytes, PROT_READ | PROT_WRITE) != 0) {
    munmap(base, span);
    return MAP_FAILED;
  }
  unmap_range(base, start - MOAT_BYTES);
  unmap_range(start + bytes + MOAT_BYTES, base + span);
  return start;
}

static struct block* map_block(size_t bytes) {
  struct block* block = malloc(sizeof *block);
  if (!block)
    return nullptr;
  size_t moat = with_moats < MOST_WITH_MOATS ? MOAT_BYTES : 0;
  char* start = moat ? map_between_moats(bytes) : mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (start == MAP_FAILED) {
    free(block);
    return nullptr;
  }
  with_moats += moat > 0;
  if (bytes >= HUGE_PAGE_BYTES)
    madvise(start, bytes, MADV_HUGEPAGE);
  *block = (struct block){.start = start, .bytes = bytes, .moat = moat, .fresh = true};
  return block;
}

static void trim_spare(size_t bytes) {
  while (spare.bytes > bytes) {
    struct block* oldest = extract(spare.ends.previous);
    munmap(oldest->start - oldest->moat, oldest->bytes + 2 * oldest->moat);
    with_moats -= oldest->moat > 0;
    free(oldest);
  }
}

static struct block* reuse(size_t least, size_t most) {
  struct block* best = nullptr;
  for (struct block* block = spare.ends.next; block != &spare.ends; block = block->next) {
    if (block->bytes >= least && block->bytes <= most && (!best || block->bytes < best->bytes))
      best = block;
    if (best && best->bytes == least)
      break;
  }
  return best ? extract(best) : nullptr;
}

/* Adds a block of at least bytes, and at most room, to a list. Spare blocks may pass the peak by slack. */
static struct block* obtain(struct list* list, size_t bytes, size_t room, size_t slack) {
  size_t needed = command.bytes + caller.bytes + bytes;
  struct block* block = reuse(bytes, smaller(bytes + bytes / 8, room));
  if (!block) {
    trim_spare(smaller(larger(recent_peak, needed) + slack - needed, room - bytes));
    block = map_block(bytes);
  }
  if (!block) {
    trim_spare(0);
    block = map_block(bytes);
  }
  if (block) {
    insert(list, block);
    recent_peak = larger(recent_peak, command.bytes + caller.bytes);
    used_since_reaping = true;
  }
  return block;
}

static size_t whole_pages(size_t bytes) { return round_up(smaller(bytes, PTRDIFF_MAX / 2), PAGE_BYTES); }

struct block* block_for_caller(size_t bytes) {
  pthread_mutex_lock(&mutex);
  struct block* block = obtain(&caller, whole_pages(bytes), PTRDIFF_MAX, slack_bytes);
  pthread_mutex_unlock(&mutex);
  return block;
}

struct block* block_for_command(size_t bytes) {
  pthread_mutex_lock(&mutex);
  size_t held = command.bytes;
  size_t room = command_limit - held;
  bool allowed = whole_pages(bytes) <= room;
  /* BART allocates inside its iterations, in several sizes, so its slack is wider. */
  struct block* block = allowed ? obtain(&command, whole_pages(bytes), room, COMMAND_SLACK_BYTES + command_peak / 4) : nullptr;
  command_peak = larger(command_peak, command.bytes);
  pthread_mutex_unlock(&mutex);
  if (block)
    return block;
  if (allowed)
    frame_fail(BARTJ_OUT_OF_MEMORY, 1, "The system refused %zu bytes to BART, which holds %zu.", bytes, held);
  frame_fail(BARTJ_OUT_OF_MEMORY, 1, "BART needs %zu bytes on top of the %zu that it holds, which passes the memory limit of %zu.",
             bytes, held, command_limit);
}

/* Gives the spare blocks back once a second has passed without a request. */
static void* reap(void*) {
  pthread_setname_np(pthread_self(), "bartj-reaper");
  for (bool idle = false; !idle;) {
    sleep(1);
    pthread_mutex_lock(&mutex);
    idle = !used_since_reaping && command.bytes == 0;
    used_since_reaping = false;
    if (idle) {
      trim_spare(0);
      recent_peak = caller.bytes;
      reaper_runs = false;
    }
    pthread_mutex_unlock(&mutex);
  }
  return nullptr;
}

static void retire(struct block* block) {
  block->fresh = false;
  insert(&spare, extract(block));
  pthread_t reaper;
  if (!reaper_runs && (reaper_runs = pthread_create(&reaper, nullptr, reap, nullptr) == 0))
    pthread_detach(reaper);
}

void block_return(struct block* block) {
  pthread_mutex_lock(&mutex);
  retire(block);
  pthread_mutex_unlock(&mutex);
}

void block_give_to_caller(struct block* block) {
  pthread_mutex_lock(&mutex);
  insert(&caller, extract(block));
  pthread_mutex_unlock(&mutex);
}

void blocks_begin(size_t limit) {
  command_limit = limit ?: PTRDIFF_MAX;
  command_peak = 0;
}

size_t blocks_end(void) {
  pthread_mutex_lock(&mutex);
  while (command.bytes > 0)
    retire(command.ends.next);
  trim_spare(RESERVE_BYTES);
  pthread_mutex_unlock(&mutex);
  return command_peak;
}

static int64_t bytes_in(const struct list* list) {
  pthread_mutex_lock(&mutex);
  size_t bytes = list->bytes;
  pthread_mutex_unlock(&mutex);
  return (int64_t)bytes;
}

void bartj_set_slack(int64_t bytes) { slack_bytes = (size_t)bytes; }
int64_t bartj_command_bytes(void) { return bytes_in(&command); }
int64_t bartj_spare_bytes(void) { return bytes_in(&spare); }
