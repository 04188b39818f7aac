#include <stdlib.h>

#include "fft/kernel.h"

// From mkl_dfti.h.
enum {
  DFTI_NUMBER_OF_TRANSFORMS = 7,
  DFTI_INPUT_STRIDES = 12,
  DFTI_OUTPUT_STRIDES = 13,
  DFTI_INPUT_DISTANCE = 14,
  DFTI_OUTPUT_DISTANCE = 15,
  DFTI_THREAD_LIMIT = 27,
  DFTI_COMPLEX = 32,
};

struct transform {
  void* descriptor;
  long (*compute)(void* descriptor, void* data, ...);
  long (*release)(void** descriptor);
};

static void destroy(void* handle) {
  struct transform* transform = handle;
  if (transform->descriptor) transform->release(&transform->descriptor);
  free(transform);
}

static void* create(const struct library* library, struct block block, size_t* spare_bytes) {
  long (*describe)(void**, int, long) = library_symbol(library, "DftiCreateDescriptor_s_1d");
  long (*set)(void*, int, ...) = library_symbol(library, "DftiSetValue");
  long (*commit)(void*) = library_symbol(library, "DftiCommitDescriptor");
  struct transform* transform = calloc(1, sizeof *transform);
  if (!transform) return NULL;
  transform->compute = library_symbol(library, block.inverse ? "DftiComputeBackward" : "DftiComputeForward");
  transform->release = library_symbol(library, "DftiFreeDescriptor");

  long offset_and_stride[] = {0, block.interleaved ? block.lines : 1};
  long distance = block.interleaved ? 1 : block.points;
  void** descriptor = &transform->descriptor;
  if (describe(descriptor, DFTI_COMPLEX, block.points) || set(*descriptor, DFTI_THREAD_LIMIT, 1L) ||
      set(*descriptor, DFTI_NUMBER_OF_TRANSFORMS, (long)block.lines) ||
      set(*descriptor, DFTI_INPUT_STRIDES, offset_and_stride) ||
      set(*descriptor, DFTI_OUTPUT_STRIDES, offset_and_stride) || set(*descriptor, DFTI_INPUT_DISTANCE, distance) ||
      set(*descriptor, DFTI_OUTPUT_DISTANCE, distance) || commit(*descriptor)) {
    destroy(transform);
    return NULL;
  }
  *spare_bytes = 0;
  return transform;
}

static bool execute(void* handle, void* data, void* spare) {
  (void)spare;
  struct transform* transform = handle;
  return transform->compute(transform->descriptor, data) == 0;
}

const struct engine mkl_engine = {.create = create, .execute = execute, .destroy = destroy};
