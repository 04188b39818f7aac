// A transform along several axes, as one pass for each, and its division among threads.
#include "fft/plan.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "fft/pass.h"
#include "threads.h"

// With fewer elements than this for each thread, waking one costs more than it saves.
enum { SMALLEST_SHARE = 32768 };

// The offsets of the first and the last element in memory.
struct extent {
  long low, high;
};

struct bartj_fft {
  long elements;
  struct extent in, out;
  bool same_strides;
  struct loops items;  // the loops outside all transformed axes: an item goes through all passes while in cache
  int pass_count;
  struct pass passes[];
};

static void extend(struct extent* extent, long size, long stride) {
  *(stride < 0 ? &extent->low : &extent->high) += (size - 1) * stride;
}

static void measure(struct bartj_fft* plan, int count, const struct bartj_dimension* dimensions, int flags) {
  plan->elements = 1;
  plan->same_strides = true;
  for (int i = 0; i < count; i++) {
    struct bartj_dimension dimension = dimensions[i];
    long spectrum = i == 0 && (flags & BARTJ_FFT_REAL) ? dimension.size / 2 + 1 : dimension.size;
    extend(&plan->in, flags & BARTJ_FFT_INVERSE ? spectrum : dimension.size, dimension.in);
    extend(&plan->out, flags & BARTJ_FFT_INVERSE ? dimension.size : spectrum, dimension.out);
    plan->elements *= dimension.size;
    plan->same_strides &= dimension.size == 1 || dimension.in == dimension.out;
  }
}

// Every pass but the first works in place on the output.
static struct bartj_dimension as_read_by(int pass, struct bartj_dimension dimension) {
  if (pass > 0) dimension.in = dimension.out;
  return dimension;
}

static int prepare_passes(struct bartj_fft* plan, int rank, const struct bartj_dimension* axes,
                          const struct loops* inner, int flags, float scale, struct bartj_error* error) {
  bool inverse = flags & BARTJ_FFT_INVERSE, real = flags & BARTJ_FFT_REAL;
  for (int step = 0; step < rank; step++) {
    // The halved axis is next to the real signal: first going forward, last going back.
    int axis = real && inverse ? rank - 1 - step : step;
    struct pass* pass = &plan->passes[plan->pass_count++];
    pass->axis = as_read_by(step, axes[axis]);
    pass->inverse = inverse;
    pass->centred = flags & BARTJ_FFT_CENTRED;
    pass->scale = step == rank - 1 ? scale : 1;
    if (real && axis == 0) {
      pass->in = inverse ? HALF_SPECTRA : REAL_LINES;
      pass->out = inverse ? REAL_LINES : HALF_SPECTRA;
    }
    struct loops loops = {0};
    for (int i = 0; i < inner->count; i++) loops_add(&loops, as_read_by(step, inner->each[i]));
    for (int other = 0; other < rank; other++) {
      struct bartj_dimension loop = as_read_by(step, axes[other]);
      if (real && other == 0) loop.size = loop.size / 2 + 1;
      if (other != axis) loops_add(&loops, loop);
    }
    if (pass_prepare(pass, &loops, error)) return 1;
  }
  return 0;
}

struct bartj_fft* bartj_fft_create(int rank, int count, const struct bartj_dimension* dimensions, int flags,
                                   float scale, struct bartj_error* error) {
  struct bartj_dimension axes[MAX_DIMENSIONS] = {{1, 0, 0}};
  struct bartj_fft* plan = count <= MAX_DIMENSIONS ? calloc(1, sizeof *plan + (rank + 1) * sizeof(struct pass)) : NULL;
  if (!plan) {
    fail_with(error, "cannot plan a transform with %d dimensions", count);
    return NULL;
  }
  measure(plan, count, dimensions, flags);

  int transformed = 0;
  long widest = 0;
  for (int i = 0; i < rank; i++) {
    if (dimensions[i].size == 1 && !(i == 0 && (flags & BARTJ_FFT_REAL))) continue;
    axes[transformed++] = dimensions[i];
    widest = MAX(widest, labs(dimensions[i].out));
  }
  struct loops inner = {0};
  for (int i = rank; i < count; i++)
    loops_add(transformed > 1 && labs(dimensions[i].out) > widest ? &plan->items : &inner, dimensions[i]);
  if (prepare_passes(plan, MAX(transformed, 1), axes, &inner, flags, scale, error) == 0) return plan;
  bartj_fft_destroy(plan);
  return NULL;
}

long bartj_fft_bytes(long handle) {
  const struct bartj_fft* plan = (void*)handle;
  long tables = 0, buffer = 0;
  for (const struct pass* pass = plan->passes; pass < plan->passes + plan->pass_count; pass++) {
    // No library tells the size of its tables. Bluestein's algorithm, the worst case, needs about 8 numbers a point.
    tables += 8 * pass->axis.size * sizeof(complex float);
    buffer = MAX(buffer, (long)pass_buffer_bytes(pass));
  }
  return tables + buffer * MAX(1, MIN(threads_count(), plan->elements / SMALLEST_SHARE));
}

void bartj_fft_destroy(struct bartj_fft* plan) {
  for (int i = 0; i < plan->pass_count; i++)
    if (plan->passes[i].kernel) kernel_release(plan->passes[i].kernel);
  free(plan);
}

static bool share_pass(const struct pass* pass, const complex float* in, complex float* out, int threads) {
  threads = MIN(threads, pass->blocks);
  if (threads <= 1) return pass_run(pass, in, out, 0, pass->blocks);
  bool succeeded = true;
#pragma omp parallel for num_threads(threads) reduction(&& : succeeded)
  for (int part = 0; part < threads; part++)
    succeeded = pass_run(pass, in, out, pass->blocks * part / threads, pass->blocks * (part + 1) / threads) && succeeded;
  return succeeded;
}

static bool run_item(const struct bartj_fft* plan, long item, const complex float* in, complex float* out,
                     int threads) {
  struct bartj_dimension offsets = loops_offsets(&plan->items, item);
  in += offsets.in;
  out += offsets.out;
  for (int i = 0; i < plan->pass_count; i++)
    if (!share_pass(&plan->passes[i], i == 0 ? in : out, out, threads)) return false;
  return true;
}

static bool run_items(const struct bartj_fft* plan, const complex float* in, complex float* out) {
  int threads = MAX(1, MIN(threads_available(), plan->elements / SMALLEST_SHARE));
  long items = loops_size(&plan->items);
  int threads_per_item = MIN(threads, plan->elements / items / SMALLEST_SHARE);
  // Whole items go to the threads while that keeps them equally busy. The rest are shared one at a time.
  long whole = threads == 1 ? 0 : threads_per_item <= 1 ? items : items - items % threads;
  bool succeeded = true;
  if (whole > 0) {
#pragma omp parallel for num_threads(threads) reduction(&& : succeeded)
    for (long item = 0; item < whole; item++) succeeded = run_item(plan, item, in, out, 1) && succeeded;
  }
  for (long item = whole; item < items && succeeded; item++) succeeded = run_item(plan, item, in, out, threads_per_item);
  return succeeded;
}

bool plan_run(const struct bartj_fft* plan, const complex float* in, complex float* out) {
  bool apart = in + plan->in.high < out + plan->out.low || out + plan->out.high < in + plan->in.low;
  if (apart || (in == out && plan->same_strides)) return run_items(plan, in, out);
  // One line's output could overwrite another's input.
  size_t bytes = (plan->in.high - plan->in.low + 1) * sizeof *in;
  complex float* saved = malloc(bytes);
  if (!saved) return false;
  memcpy(saved, in + plan->in.low, bytes);
  bool succeeded = run_items(plan, saved - plan->in.low, out);
  free(saved);
  return succeeded;
}

int bartj_fft_execute(long handle, long in, long out, int threaded) {
  const struct bartj_fft* plan = (void*)handle;
  int threads = threads_enter(threaded && plan->elements >= 2 * SMALLEST_SHARE);
  bool succeeded = plan_run(plan, (void*)in, (void*)out);
  threads_leave(threads);
  return !succeeded;
}
