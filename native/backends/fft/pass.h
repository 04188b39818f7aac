// The transform along one axis. Lines are copied in blocks to an aligned buffer that stays in cache,
// transformed there, and copied out. The copies take care of strides, centring and scaling, so that a library
// only ever sees dense blocks, and the result depends neither on alignment nor on the number of threads.
#ifndef BARTJ_FFT_PASS_H
#define BARTJ_FFT_PASS_H

#include <complex.h>

#include "fft/copy.h"
#include "fft/kernel.h"

enum { MAX_DIMENSIONS = 40 };

struct loops {
  int count;
  struct bartj_dimension each[MAX_DIMENSIONS];  // the fastest first
};

// How one side of a pass holds its lines.
enum content { COMPLEX_LINES, REAL_LINES, HALF_SPECTRA };

struct pass {
  struct bartj_dimension axis;
  enum content in, out;
  bool inverse, centred;
  float scale;

  // Set by pass_prepare.
  struct bartj_dimension lines;  // the loop whose lines share a block
  struct loops loops;            // the other loops
  struct block block;
  long blocks;
  copier* copy;
  struct kernel* kernel;  // NULL for lines of one point
};

// Adds a loop in its place, unless its size is 1.
void loops_add(struct loops* loops, struct bartj_dimension loop);
long loops_size(const struct loops* loops);
// The offsets of one iteration, in the `in` and `out` of the result.
struct bartj_dimension loops_offsets(const struct loops* loops, long index);

int pass_prepare(struct pass* pass, const struct loops* loops, struct bartj_error* error);

// The size of the buffer that each thread needs.
size_t pass_buffer_bytes(const struct pass* pass);

// Runs blocks `first` to `end` - 1. Returns false if memory ran out.
bool pass_run(const struct pass* pass, const complex float* in, complex float* out, long first, long end);

#endif
