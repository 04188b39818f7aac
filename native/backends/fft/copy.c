#include "fft/copy.h"

#include <stdbool.h>

#define INLINE static inline __attribute__((always_inline))

// The side of the tiles in which lines are transposed, and how many points ahead a strided line is fetched.
enum { TILE = 4, AHEAD = 12, CACHE_LINE_ELEMENTS = 8 };

typedef float run __attribute__((vector_size(TILE * sizeof(complex float)), aligned(4), may_alias));
typedef double elements __attribute__((vector_size(sizeof(run))));

INLINE void copy_run(float* restrict to, const float* restrict from, long floats, float scale) {
  for (long i = 0; i < floats; i++) to[i] = from[i] * scale;
}

// Both sides step by one element along one direction, and by the given stride along the other.
INLINE void transpose_tile(complex float* to, long to_stride, const complex float* from, long from_stride, float scale) {
  elements row[TILE], pair[TILE];
  for (int i = 0; i < TILE; i++) row[i] = (elements)(*(const run*)(from + i * from_stride) * scale);
  for (int i = 0; i < TILE; i += 2) {
    pair[i] = __builtin_shufflevector(row[i], row[i + 1], 0, 4, 2, 6);
    pair[i + 1] = __builtin_shufflevector(row[i], row[i + 1], 1, 5, 3, 7);
  }
  for (int i = 0; i < 2; i++) {
    *(run*)(to + i * to_stride) = (run)__builtin_shufflevector(pair[i], pair[i + 2], 0, 1, 4, 5);
    *(run*)(to + (i + 2) * to_stride) = (run)__builtin_shufflevector(pair[i], pair[i + 2], 2, 3, 6, 7);
  }
}

// Returns how many points it has copied.
INLINE long transpose(struct strided to, struct strided from, long points, int lines, float scale) {
  bool to_block = to.line == 1 && from.point == 1, from_block = to.point == 1 && from.line == 1;
  if (lines % TILE != 0 || !(to_block || from_block)) return 0;
  long p = 0;
  for (; p + TILE <= points; p += TILE)
    for (int l = 0; l < lines; l += TILE)
      transpose_tile(to.first + p * to.point + l * to.line, to_block ? to.point : to.line,
                     from.first + p * from.point + l * from.line, to_block ? from.line : from.point, scale);
  return p;
}

INLINE void copy(struct strided to, struct strided from, long points, int lines, float scale) {
  if (to.line == 1 && from.line == 1 && lines == MAX_LINES) {
    for (long p = 0; p < points; p++) {
      for (int l = 0; l < MAX_LINES; l += CACHE_LINE_ELEMENTS) __builtin_prefetch(from.first + (p + AHEAD) * from.point + l);
      copy_run((float*)(to.first + p * to.point), (float*)(from.first + p * from.point), 2 * MAX_LINES, scale);
    }
  } else if (to.point == 1 && from.point == 1) {
    for (int l = 0; l < lines; l++)
      copy_run((float*)(to.first + l * to.line), (float*)(from.first + l * from.line), 2 * points, scale);
  } else {
    for (long p = transpose(to, from, points, lines, scale); p < points; p++)
      for (int l = 0; l < lines; l++)
        to.first[p * to.point + l * to.line] = from.first[p * from.point + l * from.line] * scale;
  }
}

#define COPIER(name, level)                                                                                  \
  __attribute__((target("arch=" level))) static void name(struct strided to, struct strided from, long points, \
                                                          int lines, float scale) {                          \
    copy(to, from, points, lines, scale);                                                                    \
  }

COPIER(copy_v1, "x86-64")
COPIER(copy_v3, "x86-64-v3")
COPIER(copy_v4, "x86-64-v4")

copier* copier_at(int level) { return (copier* const[]){copy_v1, copy_v1, copy_v3, copy_v4}[level]; }
