// Non-uniform transforms in BART's convention, computed by FINUFFT.
#include "nufft/transform.h"

#include <math.h>
#include <pthread.h>
#include <stdlib.h>
#include <sys/param.h>

#include "nufft/finufft.h"
#include "nufft/grid_fft.h"
#include "threads.h"

enum { AXES = 3 };
// With fewer samples and cells than this for each thread, waking one costs more than it saves.
enum { SMALLEST_SHARE = 16384 };
// FINUFFT's status 1 is a warning.
enum { LAST_WARNING = 1 };

// FINUFFT's plan for one direction. It is made when first needed, and again if the thread count has changed.
struct direction {
  void* plan;
  int threads, frame;
};

struct bartj_nufft {
  struct finufft api;
  int rank;
  long sizes[AXES], voxels, samples;
  int frames, channels;
  double oversampling, tolerance;
  double request;  // the tolerance as FINUFFT is told it
  float* angles;  // by frame, then axis, then sample; FINUFFT keeps pointers to them
  pthread_mutex_t mutex;
  struct direction directions[2];
};

// Single precision rounds the coordinates and the kernel's spectrum, by more the larger the image is, and it rounds
// the grid. Undoing the kernel's roll-off amplifies the last two, so beyond some width the error grows again.
// The constants are fitted to direct sums.
static double reachable_tolerance(const struct bartj_nufft* plan) {
  double squares = 0;
  for (int axis = 0; axis < plan->rank; axis++) squares += (double)plan->sizes[axis] * plan->sizes[axis];
  double coordinates = 6e-8 * sqrt(squares);
  // The rates at which aliasing falls and the roll-off along one axis grows with the width.
  double decay = sqrt(1 - 1 / plan->oversampling), growth = 1 - 0.5 / plan->oversampling - decay;
  double spectrum = pow(0.15 * coordinates, decay / (decay + growth));
  double grid = pow(1.2e-7, decay / (decay + 0.5 * plan->rank * growth));
  return MAX(coordinates, MAX(spectrum, grid));
}

static void follow(struct bartj_nufft* plan, const struct bartj_nufft_policy* policy) {
  double reachable = reachable_tolerance(plan), request = finufft_request_for(&plan->api, policy, plan->rank);
  plan->request = MAX(request, reachable);
  plan->tolerance = MAX(policy->width > 0 ? request : policy->tolerance, reachable);
}

double bartj_nufft_gpu_tolerance(int rank, const long* sizes, const struct bartj_nufft_policy* policy, double* request) {
  // cuFINUFFT 2.5 still chooses the width as FINUFFT 2.4 does.
  struct bartj_nufft plan = {.api.minor_version = 4, .rank = rank, .oversampling = policy->oversampling};
  for (int axis = 0; axis < rank; axis++) plan.sizes[axis] = sizes[axis];
  follow(&plan, policy);
  *request = plan.request;
  return plan.tolerance;
}

static int convert_coordinates(struct bartj_nufft* plan, const long* sizes, const complex float* coordinates,
                               struct bartj_error* error) {
  float* angle = plan->angles;
  for (int frame = 0; frame < plan->frames; frame++)
    for (int axis = 0; axis < AXES; axis++) {
      if (sizes[axis] == 1 && (axis > 0 || plan->voxels > 1)) continue;
      for (long sample = frame * plan->samples; sample < (frame + 1) * plan->samples; sample++) {
        double turns = (double)crealf(coordinates[AXES * sample + axis]) / sizes[axis];
        if (!isfinite(turns)) return fail_with(error, "coordinate %d of sample %ld is not finite", axis, sample);
        *angle++ = 2 * M_PI * (fabs(turns) <= 0.5 ? turns : remainder(turns, 1));
      }
    }
  return 0;
}

int bartj_nufft_load(struct bartj_error* error) { return finufft_get(&(struct finufft){0}, error); }

struct bartj_nufft* bartj_nufft_create(const long* sizes, long coordinates, long samples, int frames, int channels,
                                       const struct bartj_nufft_policy* policy, struct bartj_error* error) {
  struct bartj_nufft made = {.sizes = {1}, .voxels = 1, .samples = samples, .frames = frames, .channels = channels,
                             .oversampling = policy->oversampling, .mutex = PTHREAD_MUTEX_INITIALIZER};
  if (finufft_get(&made.api, error)) return NULL;
  for (int axis = 0; axis < AXES; axis++)
    if (sizes[axis] > 1) made.voxels *= made.sizes[made.rank++] = sizes[axis];
  made.rank = MAX(made.rank, 1);
  follow(&made, policy);
  made.angles = malloc(sizeof(float) * made.rank * samples * frames);
  struct bartj_nufft* plan = made.angles ? malloc(sizeof *plan) : NULL;
  if (!plan) fail_with(error, "out of memory for the NUFFT's coordinates");
  if (!plan || convert_coordinates(&made, sizes, (void*)coordinates, error)) {
    free(plan);
    free(made.angles);
    return NULL;
  }
  *plan = made;
  return plan;
}

double bartj_nufft_tolerance(const struct bartj_nufft* plan) { return plan->tolerance; }

static double grid_cells(const struct bartj_nufft* plan) { return plan->voxels * pow(plan->oversampling, plan->rank); }

static int deserved_threads(const struct bartj_nufft* plan) {
  double shares = (plan->samples + grid_cells(plan)) * plan->channels / SMALLEST_SHARE;
  return plan->api.threaded ? MAX(1, MIN(threads_count(), shares)) : 1;
}

long bartj_nufft_bytes(const struct bartj_nufft* plan) {
  // Each direction has the samples' order and a grid for each thread's channel. Spreading takes as many grids
  // again, and a sorted copy of the samples with their coordinates.
  int grids = MIN(deserved_threads(plan), plan->channels);
  long sample_bytes = plan->rank * sizeof(float) * (plan->frames + grids) + sizeof(long) * (2 + grids);
  return plan->samples * sample_bytes + 3 * grids * grid_cells(plan) * sizeof(complex float);
}

// A FINUFFT that kept its own FFTW shares that library's planner with us, hence the lock.
static void release(const struct bartj_nufft* plan, struct direction* direction) {
  library_lock();
  if (direction->plan) plan->api.destroy(direction->plan);
  library_unlock();
  direction->plan = NULL;
}

static int prepare(const struct bartj_nufft* plan, struct direction* direction, bool adjoint, int threads) {
  release(plan, direction);
  struct finufft_options options = {0};
  plan->api.default_options(&options);
  options.show_warnings = 0;
  options.threads = threads;
  options.most_threads_without_atomics = threads;  // Atomic additions would come in any order.
  options.oversampling = plan->oversampling;
  // Before 2.5, the polynomials exist for two ratios only.
  options.polynomial_kernel = plan->api.minor_version >= 5 || plan->oversampling == 2 || plan->oversampling == 1.25;
  void* made = NULL;
  library_lock();
  int status = plan->api.make_plan(adjoint ? 1 : 2, plan->rank, plan->sizes, adjoint ? 1 : -1, plan->channels,
                                   plan->request, &made, &options);
  library_unlock();
  // 2.3 leaves a failed plan in a state in which it cannot be destroyed.
  if (status > LAST_WARNING) return status;
  *direction = (struct direction){made, threads, -1};
  return 0;
}

static int run(struct bartj_nufft* plan, int frame, bool adjoint, complex float* images, complex float* samples) {
  struct direction* direction = &plan->directions[adjoint];
  int threads = MIN(threads_available(), deserved_threads(plan));
  int status = direction->plan && direction->threads == threads ? 0 : prepare(plan, direction, adjoint, threads);
  if (status == 0 && direction->frame != frame) {
    float* axes[AXES] = {0};
    for (int axis = 0; axis < plan->rank; axis++)
      axes[axis] = plan->angles + ((long)frame * plan->rank + axis) * plan->samples;
    status = plan->api.set_points(direction->plan, plan->samples, axes[0], axes[1], axes[2], 0, NULL, NULL, NULL);
    direction->frame = status > LAST_WARNING ? -1 : frame;
  }
  return status > LAST_WARNING ? status : plan->api.execute(direction->plan, samples, images);
}

int transform_run(struct bartj_nufft* plan, int frame, bool adjoint, complex float* images, complex float* samples,
                  struct bartj_error* error) {
  pthread_mutex_lock(&plan->mutex);
  int status = run(plan, frame, adjoint, images, samples);
  pthread_mutex_unlock(&plan->mutex);
  if (grid_fft_failed()) return fail_with(error, "out of memory in the NUFFT's FFT");
  if (status > LAST_WARNING)
    return fail_with(error, "FINUFFT failed with its error %d on a grid of %.3g cells", status, grid_cells(plan));
  float* result = (float*)(adjoint ? images : samples);
  float scale = 1 / sqrt(plan->voxels);
  long floats = 2 * (adjoint ? plan->voxels : plan->samples) * plan->channels;
  for (long i = 0; i < floats; i++) result[i] *= scale;
  return 0;
}

int bartj_nufft_execute(struct bartj_nufft* plan, int frame, int adjoint, long images, long samples,
                        struct bartj_error* error) {
  int threads = threads_enter(deserved_threads(plan) > 1);
  int status = transform_run(plan, frame, adjoint, (void*)images, (void*)samples, error);
  threads_leave(threads);
  return status;
}

void bartj_nufft_destroy(struct bartj_nufft* plan) {
  release(plan, &plan->directions[0]);
  release(plan, &plan->directions[1]);
  free(plan->angles);
  free(plan);
}
