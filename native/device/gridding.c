#include "gridding.h"

#include <complex.h>

#include "backends/threads.h"
#include "embed/embed.h"
#include "noncart/grid.h"

// BART keeps one table of its kernel, so these are its defaults.
enum { OVERSAMPLING = 2, WIDTH = 6 };

static void run(void* argument) {
  const struct bartj_gridding* g = argument;
  const long element = sizeof(complex float), *n = g->sizes;
  const struct grid_conf_s conf = {.os = 1, .width = WIDTH, .periodic = true, .beta = calc_beta(OVERSAMPLING, WIDTH)};
  const long sample_sizes[4] = {3, g->count, 1, g->channels};
  const long sample_strides[4] = {0, element, 0, element * g->count};
  const long coordinate_strides[4] = {element, 3 * element, 0, 0};
  const long grid_sizes[4] = {n[0], n[1], n[2], g->channels};
  const long grid_strides[4] = {element, element * n[0], element * n[0] * n[1], element * n[0] * n[1] * n[2]};
  complex float *coordinates = (void*)g->coordinates, *cells = (void*)g->grid, *samples = (void*)g->samples;
  if (g->onto_grid)
    grid(&conf, sample_sizes, coordinate_strides, coordinates, grid_sizes, grid_strides, cells, sample_strides, samples);
  else
    gridH(&conf, sample_sizes, coordinate_strides, coordinates, sample_strides, samples, grid_sizes, grid_strides, cells);
}

int gridding_run(const struct bartj_gridding* gridding, struct bartj_error* error) {
  // Threads would add to the grid in another order each time.
  int threads = threads_enter(false);
  int status = embed_guard(run, (void*)gridding, error);
  threads_leave(threads);
  return status;
}
