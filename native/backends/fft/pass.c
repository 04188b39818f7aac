#include "fft/pass.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "levels.h"

enum { MAX_BLOCK_ELEMENTS = 1 << 16, MAX_KEPT_BYTES = 32 << 20, ALIGNMENT = 64 };

void loops_add(struct loops* loops, struct bartj_dimension loop) {
  if (loop.size == 1) return;
  int place = loops->count++;
  for (; place > 0 && labs(loops->each[place - 1].out) > labs(loop.out); place--)
    loops->each[place] = loops->each[place - 1];
  loops->each[place] = loop;
}

long loops_size(const struct loops* loops) {
  long size = 1;
  for (int i = 0; i < loops->count; i++) size *= loops->each[i].size;
  return size;
}

struct bartj_dimension loops_offsets(const struct loops* loops, long index) {
  struct bartj_dimension offsets = {0};
  for (int i = 0; i < loops->count; i++) {
    offsets.in += index % loops->each[i].size * loops->each[i].in;
    offsets.out += index % loops->each[i].size * loops->each[i].out;
    index /= loops->each[i].size;
  }
  return offsets;
}

int pass_prepare(struct pass* pass, const struct loops* loops, struct bartj_error* error) {
  // The fastest loop gives the lines, with those after it that merely continue it.
  struct bartj_dimension lines = loops->count > 0 ? loops->each[0] : (struct bartj_dimension){1, 0, 0};
  int next = 1;
  for (; next < loops->count && loops->each[next].in == lines.size * lines.in &&
         loops->each[next].out == lines.size * lines.out;
       next++)
    lines.size *= loops->each[next].size;
  pass->lines = lines;
  for (; next < loops->count; next++) loops_add(&pass->loops, loops->each[next]);

  int per_block = MAX_LINES;
  while (per_block > 1 && per_block * pass->axis.size > MAX_BLOCK_ELEMENTS) per_block /= 2;
  per_block = MIN(per_block, lines.size);
  pass->blocks = howmany(lines.size, per_block) * loops_size(&pass->loops);
  bool interleaved = per_block > 1 && labs(lines.out) < labs(pass->axis.out);
  pass->block = (struct block){pass->axis.size, per_block, interleaved, pass->inverse, 0};
  pass->copy = copier_at(levels_current());
  if (pass->axis.size == 1) return 0;
  if (!(pass->kernel = kernel_acquire(pass->block, error))) return 1;
  pass->block = pass->kernel->block;
  return 0;
}

static pthread_key_t buffer_key;
static _Thread_local size_t buffer_bytes;

__attribute__((constructor)) static void make_buffer_key(void) { pthread_key_create(&buffer_key, free); }

static void drop_buffer(void) {
  free(pthread_getspecific(buffer_key));
  pthread_setspecific(buffer_key, NULL);
  buffer_bytes = 0;
}

static char* thread_buffer(size_t bytes) {
  if (bytes > buffer_bytes) {
    drop_buffer();
    void* buffer = aligned_alloc(ALIGNMENT, bytes);
    if (buffer) buffer_bytes = bytes;
    pthread_setspecific(buffer_key, buffer);
  }
  return pthread_getspecific(buffer_key);
}

static struct strided from_point(struct strided lines, long point) {
  lines.first += point * lines.point;
  return lines;
}

static void drop_imaginary_parts(complex float* data, long elements) {
  for (long i = 0; i < elements; i++) data[i] = crealf(data[i]);
}

// The point at which a centred line has its origin. A half spectrum always starts at frequency 0.
static long origin(const struct pass* pass) { return pass->centred ? pass->axis.size / 2 : 0; }

static void gather(const struct pass* pass, struct strided block, struct strided in, int lines) {
  long n = pass->axis.size, shift = origin(pass);
  if (pass->in == HALF_SPECTRA) {
    pass->copy(block, in, n / 2 + 1, lines, 1);
    for (long p = n / 2 + 1; p < n; p++)
      for (int l = 0; l < lines; l++)
        block.first[p * block.point + l * block.line] = conjf(block.first[(n - p) * block.point + l * block.line]);
    return;
  }
  pass->copy(block, from_point(in, shift), n - shift, lines, 1);
  if (shift > 0) pass->copy(from_point(block, n - shift), in, shift, lines, 1);
  if (pass->in == REAL_LINES) drop_imaginary_parts(block.first, n * pass->block.lines);
}

static void scatter(const struct pass* pass, struct strided out, struct strided block, int lines) {
  long n = pass->axis.size, shift = origin(pass);
  if (pass->out == HALF_SPECTRA) {
    pass->copy(out, block, n / 2 + 1, lines, pass->scale);
    return;
  }
  if (pass->out == REAL_LINES) drop_imaginary_parts(block.first, n * pass->block.lines);
  pass->copy(from_point(out, shift), block, n - shift, lines, pass->scale);
  if (shift > 0) pass->copy(out, from_point(block, n - shift), shift, lines, pass->scale);
}

// Whether the output lies as the buffer would and needs nothing done to it, so that it can take the buffer's place.
static bool is_block(const struct pass* pass, struct strided out, int lines) {
  return !pass->centred && pass->scale == 1 && pass->in == COMPLEX_LINES && pass->out == COMPLEX_LINES &&
         !pass->block.interleaved && lines == pass->block.lines && out.point == 1 &&
         (lines == 1 || out.line == pass->block.points) && (size_t)out.first % ALIGNMENT == 0;
}

static size_t bytes_of(struct block block) {
  return roundup(block.points * block.lines * sizeof(complex float), ALIGNMENT);
}

size_t pass_buffer_bytes(const struct pass* pass) {
  return bytes_of(pass->block) + (pass->kernel ? roundup(pass->kernel->spare_bytes, ALIGNMENT) : 0);
}

bool pass_run(const struct pass* pass, const complex float* in, complex float* out, long first, long end) {
  const struct kernel* kernel = pass->kernel;
  struct block shape = pass->block;
  size_t block_bytes = bytes_of(shape);
  char* buffer = thread_buffer(pass_buffer_bytes(pass));
  if (!buffer) return false;
  struct strided block = {(void*)buffer, shape.interleaved ? shape.lines : 1, shape.interleaved ? 1 : shape.points};
  long blocks_per_loop = howmany(pass->lines.size, shape.lines);

  bool succeeded = true;
  for (long index = first; index < end && succeeded; index++) {
    struct bartj_dimension offsets = loops_offsets(&pass->loops, index / blocks_per_loop);
    long line = index % blocks_per_loop * shape.lines;
    int lines = MIN(shape.lines, pass->lines.size - line);
    complex float* source = (complex float*)in + offsets.in + line * pass->lines.in;
    complex float* target = out + offsets.out + line * pass->lines.out;
    struct strided from = {source, pass->axis.in, pass->lines.in}, to = {target, pass->axis.out, pass->lines.out};
    bool direct = is_block(pass, to, lines);
    if (lines < shape.lines) memset(buffer, 0, block_bytes);
    if (!direct || source != target) gather(pass, direct ? to : block, from, lines);
    succeeded = !kernel || kernel->engine->execute(kernel->transform, direct ? (void*)target : buffer, buffer + block_bytes);
    if (!direct) scatter(pass, to, block, lines);
  }
  if (buffer_bytes > MAX_KEPT_BYTES) drop_buffer();
  return succeeded;
}
