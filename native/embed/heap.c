#include "heap.h"

#include <pthread.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "blocks.h"
#include "frames.h"

enum {
  /* From this size on, an allocation has a block to itself. Smaller ones share a slab. */
  LARGE_BYTES = 128 << 10,
  SLAB_BYTES = 1 << 20,
  CLASS_COUNT = 48,
  ARENA_COUNT = 64,
  LINE_BYTES = 64,
};

/* Stands before each allocation. The seal tells ours from foreign, freed and overwritten ones. */
struct header {
  union {
    size_t size_class;
    struct block* block;
  };
  uintptr_t seal;
};

/* Each OpenMP worker carves its own slabs, so that they do not wait for each other. */
static struct arena {
  alignas(LINE_BYTES) pthread_mutex_t mutex;
  bool used;
  char* next;
  size_t left;
  void* freed[CLASS_COUNT];
} arenas[ARENA_COUNT];

static atomic_uint colour;

static struct header* header_of(void* data) { return (struct header*)data - 1; }
static uintptr_t seal_of(struct header* header) { return header->size_class ^ (uintptr_t)header ^ 0xb5a27c3d9e41f868; }
static bool is_ours(void* data) { return header_of(data)->seal == seal_of(header_of(data)); }
static bool is_large(struct header* header) { return header->size_class >= CLASS_COUNT; }

static void require_intact(void* data) {
  if (!is_ours(data))
    frame_fail(BARTJ_CRASHED, 134, "BART overwrote its own heap. Check the shapes and the options.");
}

/* Four classes to each doubling, from 64 bytes. */
static size_t class_bytes(size_t size_class) { return (4 + size_class % 4) << (4 + size_class / 4); }

static size_t class_of(size_t bytes) {
  if (bytes <= 64)
    return 0;
  size_t shift = 61 - (size_t)__builtin_clzl(bytes - 1);
  return 4 * (shift - 4) + ((bytes - 1) >> shift) - 3;
}

static void unlock(void* arena) { pthread_mutex_unlock(&((struct arena*)arena)->mutex); }

static struct arena* open_arena(struct frame* frame) {
  struct arena* arena = &arenas[frame->worker % ARENA_COUNT];
  pthread_mutex_lock(&arena->mutex);
  frame_hold(unlock, arena);
  arena->used = true;
  return arena;
}

static void close_arena(struct arena* arena) {
  frame_drop(arena);
  unlock(arena);
}

static void* allocate_small(size_t bytes) {
  size_t size_class = class_of(bytes + sizeof(struct header));
  struct arena* arena = open_arena(frame_current());
  void* data = arena->freed[size_class];
  if (data) {
    arena->freed[size_class] = *(void**)data;
  } else {
    size_t needed = class_bytes(size_class);
    if (arena->left < needed) {
      arena->next = block_for_command(SLAB_BYTES)->start;
      arena->left = SLAB_BYTES;
    }
    data = arena->next + sizeof(struct header);
    arena->next += needed;
    arena->left -= needed;
  }
  close_arena(arena);
  header_of(data)->size_class = size_class;
  return data;
}

static size_t with_header(size_t bytes) { return bytes > PTRDIFF_MAX ? bytes : bytes + PAGE_BYTES; }

static void* place_in(struct block* block) {
  /* Arrays that all began at the start of a page would compete for the same cache sets. */
  void* data = block->start + LINE_BYTES * (1 + colour++ * 11 % (PAGE_BYTES / LINE_BYTES - 1));
  header_of(data)->block = block;
  return data;
}

void* contained_malloc(size_t bytes) {
  if (!frame_command())
    return malloc(bytes);
  frame_check();
  void* data = bytes < LARGE_BYTES ? allocate_small(bytes) : place_in(block_for_command(with_header(bytes)));
  header_of(data)->seal = seal_of(header_of(data));
  return data;
}

void* contained_calloc(size_t count, size_t size) {
  size_t bytes;
  if (!frame_command() || __builtin_mul_overflow(count, size, &bytes))
    return calloc(count, size);
  void* data = contained_malloc(bytes);
  struct header* header = header_of(data);
  return is_large(header) && header->block->fresh ? data : memset(data, 0, bytes);
}

void contained_free(void* data) {
  if (!data)
    return;
  if (!is_ours(data)) {
    /* In a command this is a second free or an overwritten header, either of which would make the C library abort. */
    if (!frame_command())
      free(data);
    return;
  }
  struct header* header = header_of(data);
  header->seal = 0;
  if (is_large(header)) {
    block_return(header->block);
  } else if (frame_command()) {
    struct arena* arena = open_arena(frame_current());
    *(void**)data = arena->freed[header->size_class];
    arena->freed[header->size_class] = data;
    close_arena(arena);
  }
}

void* contained_realloc(void* data, size_t bytes) {
  if (!data)
    return contained_malloc(bytes);
  if (!frame_command())
    return realloc(data, bytes);
  require_intact(data);
  struct header* header = header_of(data);
  size_t capacity = is_large(header) ? (size_t)(header->block->start + header->block->bytes - (char*)data)
                                     : class_bytes(header->size_class) - sizeof *header;
  if (bytes <= capacity)
    return data;
  void* grown = memcpy(contained_malloc(bytes), data, capacity);
  contained_free(data);
  return grown;
}

char* contained_strdup(const char* text) {
  size_t bytes = strlen(text) + 1;
  char* copy = contained_malloc(bytes);
  return copy ? memcpy(copy, text, bytes) : nullptr;
}

int64_t bartj_alloc(int64_t bytes) {
  if (bytes < LARGE_BYTES) {
    void* data;
    return posix_memalign(&data, LINE_BYTES, (size_t)bytes + LINE_BYTES) == 0 ? (int64_t)data : 0;
  }
  struct block* block = block_for_caller(with_header((size_t)bytes));
  return block ? (int64_t)place_in(block) : 0;
}

void bartj_free(int64_t address, int64_t bytes) {
  if (bytes < LARGE_BYTES)
    free((void*)address);
  else
    block_return(header_of((void*)address)->block);
}

void* heap_keep(void* data, size_t bytes) {
  if (bytes < LARGE_BYTES) {
    void* copy = (void*)bartj_alloc((int64_t)bytes);
    return copy ? memcpy(copy, data, bytes) : nullptr;
  }
  require_intact(data);
  block_give_to_caller(header_of(data)->block);
  return data;
}

void heap_begin(size_t limit) { blocks_begin(limit); }

size_t heap_end(void) {
  for (struct arena* arena = arenas; arena < arenas + ARENA_COUNT; arena++)
    if (arena->used)
      *arena = (struct arena){.mutex = PTHREAD_MUTEX_INITIALIZER};
  return blocks_end();
}
