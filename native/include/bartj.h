/* The native core of bartj: embedded BART, and the libraries that compute for it. */
#ifndef BARTJ_H
#define BARTJ_H

#include <stdint.h>

#define BARTJ_API __attribute__((visibility("default")))

enum { BARTJ_DIMS = 16 };

/* Errors return through an argument, because virtual threads share C's thread-local storage. */
struct bartj_error {
  char message[1024];
};

/*
 * Memory aligned to 64 bytes, for any thread; 0 if there is none. Large blocks come from the pool that BART's heap
 * uses too. Freed ones are reused, and go back to the system after a second without use.
 */
BARTJ_API int64_t bartj_alloc(int64_t bytes);
BARTJ_API void bartj_free(int64_t address, int64_t bytes);

/* The bytes in the running command's heap, and those in freed blocks that the pool still keeps. */
BARTJ_API int64_t bartj_command_bytes(void);
BARTJ_API int64_t bartj_spare_bytes(void);

/* By how much the spare blocks may take the pool past its peak when a caller allocates. */
BARTJ_API void bartj_set_slack(int64_t bytes);

/*
 * Watches a mapping. Returns the address of two 64-bit words, or 0 if there is no memory. The first becomes 1 once
 * zeros have taken the place of lost pages. Writing 0 to the second ends the watch, and must come before the unmapping.
 */
BARTJ_API int64_t bartj_watch_mapping(int64_t start, int64_t bytes);

/*
 * From now on the mapping, which must be shared or never written to, is inaccessible but for the pieces that were touched. When those
 * pass the budget, all are dropped. A system call cannot touch a piece. The size of a piece is a multiple of a page.
 */
BARTJ_API void bartj_watch_budget(int64_t handle, int64_t budget, int64_t piece);

/* A contiguous, column-major complex64 array, which a command line refers to by a name that ends in ".mem". */
struct bartj_array {
  const char* name;
  /* For an output, null until the command has succeeded; then the caller's, to pass to bartj_free. */
  void* data;
  int64_t dims[BARTJ_DIMS];
  /* Nonzero lends an input to a command that is known not to write to it. Otherwise the command gets a copy. */
  int64_t lent;
};

/* Why a command ended. */
enum bartj_outcome { BARTJ_RETURNED, BARTJ_EXITED, BARTJ_ABORTED, BARTJ_CRASHED, BARTJ_OUT_OF_MEMORY, BARTJ_CANCELLED };

/* A command whose text is kept for the caller. Start from zeros. */
struct bartj_job {
  /* The inputs, then the outputs. */
  struct bartj_array* arrays;
  int32_t array_count;
  /* Set by bartj_job_cancel. */
  int32_t cancelled;
  /* The most bytes that BART's heap may hold, or 0 for no limit. */
  int64_t memory_limit;

  int32_t outcome;
  int64_t peak_bytes;
  /* The core's own, until bartj_job_take_text has taken it. */
  void* text;
};

/*
 * Runs the count words that follow "bart", each ending in a zero byte, and returns the executable's exit status.
 * Commands run one at a time, on a stack of their own. With a null job, text and pipes use the process's descriptors.
 */
BARTJ_API int32_t bartj_command(const char* words, int32_t count, struct bartj_job* job);

/* Stops the job, from any thread. Call it again until the command returns, which it cannot do from inside a library. */
BARTJ_API void bartj_job_cancel(struct bartj_job* job);

/* Sets the memory limit of the commands that have no job. */
BARTJ_API void bartj_limit_heap(int64_t bytes);

/* What a piece of text is: a message at one of BART's levels (0 is an error), or plain output. */
enum bartj_channel { BARTJ_STDOUT = 100, BARTJ_STDERR };

/*
 * Moves up to capacity bytes of the job's oldest text, all from one channel, to buffer. Returns their number, which
 * is 0 when none are left. May be called from another thread while the command runs.
 */
BARTJ_API int32_t bartj_job_take_text(struct bartj_job* job, char* buffer, int32_t capacity, int32_t* channel);

/* An unnamed file in memory, which a worker process opens through /proc. Returns its descriptor, or -1. */
BARTJ_API int32_t bartj_memory_file_create(void);
BARTJ_API void bartj_memory_file_close(int32_t descriptor);

/*
 * Writes as many numbers of one of BART's tables as there is room for, and returns how many it has. A phantom's shape is
 * its intensity, three half axes, its centre, its angle and whether it is background. Coils are complex Fourier
 * coefficients, five along each axis, the last axis fastest.
 */
BARTJ_API int32_t bartj_phantom_table(const char* name, double* numbers, int32_t room);

#include "bartj_backends.h"
#include "bartj_device.h"

#endif
