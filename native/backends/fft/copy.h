// Moves lines between an array and a block.
#ifndef BARTJ_FFT_COPY_H
#define BARTJ_FFT_COPY_H

#include <complex.h>

// The lines in a full block.
enum { MAX_LINES = 16 };

// Lines in memory: the first element, and the steps to the next point and to the next line.
struct strided {
  complex float* first;
  long point, line;
};

typedef void copier(struct strided to, struct strided from, long points, int lines, float scale);

// Every level's gives the same bits.
copier* copier_at(int level);

#endif
