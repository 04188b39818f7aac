#include "arrays.h"

#include <complex.h>
#include <string.h>

#include "frames.h"
#include "heap.h"

/* An entry lives on the command's heap. BART creates and loads arrays inside critical sections. */
struct entry {
  const char* name;
  long dims[BARTJ_DIMS];
  complex float* data;
  /* The caller's own memory, still to be copied, because commands such as svd write to their inputs. */
  bool borrowed;
  bool is_input;
  struct entry* older;
};

static struct entry* newest;

/* The outputs that the caller now owns, by position in the job. */
static int kept_from, kept_to;

static size_t bytes_of(const long dims[BARTJ_DIMS]) {
  size_t bytes = sizeof(complex float);
  for (int i = 0; i < BARTJ_DIMS; i++)
    if (dims[i] < 1 || __builtin_mul_overflow(bytes, dims[i], &bytes))
      frame_fail(BARTJ_ABORTED, 1, "An array cannot have size %ld along axis %d.", dims[i], i);
  return bytes;
}

static struct entry* find(const char* name) {
  struct entry* entry = newest;
  while (entry && strcmp(entry->name, name) != 0)
    entry = entry->older;
  return entry;
}

static struct entry* add(const char* name, const long dims[BARTJ_DIMS], complex float* data, bool borrowed) {
  struct entry* entry = contained_malloc(sizeof *entry);
  *entry = (struct entry){.name = contained_strdup(name), .data = data, .borrowed = borrowed, .older = newest};
  memcpy(entry->dims, dims, sizeof entry->dims);
  return newest = entry;
}

void arrays_begin(struct bartj_job* job) {
  newest = nullptr;
  kept_from = kept_to = 0;
  for (int i = 0; job && i < job->array_count; i++) {
    struct bartj_array* array = &job->arrays[i];
    if (array->data) {
      add(array->name, array->dims, array->data, !array->lent)->is_input = true;
      kept_from = kept_to = i + 1;
    }
  }
}

complex float* memcfl_create(const char* name, int rank, const long dims[rank]) {
  long padded[BARTJ_DIMS];
  for (int i = 0; i < BARTJ_DIMS; i++)
    padded[i] = i < rank ? dims[i] : 1;
  for (int i = BARTJ_DIMS; i < rank; i++)
    if (dims[i] != 1)
      frame_fail(BARTJ_ABORTED, 1, "%s would have more than %d axes.", name, BARTJ_DIMS);
  struct entry* entry = find(name);
  if (entry && entry->is_input)
    frame_fail(BARTJ_ABORTED, 1, "The command writes to %s, but inputs are never changed. Put {out} there.", name);
  /* A loop creates its output once for each slice. */
  if (entry && memcmp(entry->dims, padded, sizeof padded) == 0)
    return entry->data;
  /* Like new files, outputs start as zeros, which rof and tgv rely on. */
  return add(name, padded, contained_calloc(1, bytes_of(padded)), false)->data;
}

complex float* memcfl_load(const char* name, int rank, long dims[rank]) {
  struct entry* entry = find(name);
  if (!entry)
    frame_fail(BARTJ_ABORTED, 1, "The command reads %s, which holds no array.", name);
  for (int i = rank; i < BARTJ_DIMS; i++)
    if (entry->dims[i] != 1)
      frame_fail(BARTJ_ABORTED, 1, "%s has size %ld along axis %d, but the command takes only %d axes there.", name,
                 entry->dims[i], i, rank);
  for (int i = 0; i < rank; i++)
    dims[i] = i < BARTJ_DIMS ? entry->dims[i] : 1;
  if (entry->borrowed) {
    size_t bytes = bytes_of(entry->dims);
    entry->data = memcpy(contained_malloc(bytes), entry->data, bytes);
    entry->borrowed = false;
  }
  return entry->data;
}

/* BART then treats the array as a mapped file, loops included, and its munmap is ignored. */
bool memcfl_unmap(const complex float*) { return false; }

void memcfl_unlink(const char* name) {
  struct entry* entry = find(name);
  if (entry && !entry->is_input)
    entry->name = "";
}

void arrays_keep_outputs(struct bartj_job* job) {
  for (; job && kept_to < job->array_count; kept_to++) {
    struct bartj_array* array = &job->arrays[kept_to];
    struct entry* entry = find(array->name);
    if (!entry)
      continue;
    memcpy(array->dims, entry->dims, sizeof array->dims);
    if (!(array->data = heap_keep(entry->data, bytes_of(array->dims))))
      frame_fail(BARTJ_OUT_OF_MEMORY, 1, "There is no memory left for %s.", array->name);
  }
}

void arrays_drop_outputs(struct bartj_job* job) {
  for (int i = kept_from; i < kept_to; i++) {
    struct bartj_array* array = &job->arrays[i];
    if (array->data)
      bartj_free((int64_t)array->data, (int64_t)bytes_of(array->dims));
    array->data = nullptr;
  }
}

bool arrays_named_in(const char* path) {
  struct bartj_job* job = frame_command()->job;
  for (int i = 0; job && i < job->array_count; i++)
    if (strncmp(path, job->arrays[i].name, strlen(job->arrays[i].name)) == 0)
      return true;
  return false;
}
