// What a library must do to serve the FFT: transform one block of lines in place, on the calling thread.
#ifndef BARTJ_FFT_ENGINE_H
#define BARTJ_FFT_ENGINE_H

#include <stdbool.h>
#include <stddef.h>

// A block is dense and aligned to 64 bytes.
struct block {
  long points;
  int lines;
  bool interleaved;  // whether the line's index runs fastest, not the point's
  bool inverse;
  int level;
};

struct library;

// `create` and `destroy` run under the library lock. Several threads may `execute` one transform at once.
struct engine {
  bool needs_interleaved;
  // Returns NULL on failure. Sets how many bytes `execute` needs at `spare`.
  void* (*create)(const struct library* library, struct block block, size_t* spare_bytes);
  bool (*execute)(void* transform, void* data, void* spare);
  void (*destroy)(void* transform);
};

#endif
