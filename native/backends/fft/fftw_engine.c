#include <cpuid.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "fft/kernel.h"

// From fftw3.h.
enum { FFTW_MEASURE = 0, FFTW_ESTIMATE = 1 << 6, FFTW_WISDOM_ONLY = 1 << 21 };

// Beyond this many elements in a block, measuring takes seconds.
enum { LARGEST_MEASURED = 1 << 16 };

typedef void* planner(int rank, const struct bartj_dimension* axes, int loop_rank, const struct bartj_dimension* loops,
                      void* in, void* out, int sign, unsigned flags);

struct transform {
  void* plan;
  void (*execute)(void* plan, void* in, void* out);
  void (*destroy)(void* plan);
};

static char wisdom_folder[PATH_MAX];

void fftw_keep_wisdom_in(const char* folder) { snprintf(wisdom_folder, sizeof wisdom_folder, "%s", folder); }

// The nodes of a cluster share a home folder, so each processor model has a file of its own.
static void name_wisdom(char* path, size_t capacity) {
  unsigned model = 0, ignored;
  __get_cpuid(1, &model, &ignored, &ignored, &ignored);
  snprintf(path, capacity, "%s/fftw-%08x.wisdom", wisdom_folder, model);
}

static void make_wisdom_folder(void) {
  for (char* slash = wisdom_folder; (slash = strchr(slash + 1, '/'));) {
    *slash = '\0';
    mkdir(wisdom_folder, 0777);
    *slash = '/';
  }
  mkdir(wisdom_folder, 0777);
}

// Wisdom only saves time, so a failure to keep it is ignored. Other processes see the old file or the new.
static void save_wisdom(int (*export)(const char*), const char* path) {
  char draft[PATH_MAX + 64];
  snprintf(draft, sizeof draft, "%s.XXXXXX", path);
  make_wisdom_folder();
  int descriptor = mkstemp(draft);
  if (descriptor < 0) return;
  close(descriptor);
  if (!export(draft) || rename(draft, path) != 0) unlink(draft);
}

static void* plan_block(const struct library* library, struct block block, void* data) {
  planner* plan = library_symbol(library, "fftwf_plan_guru64_dft");
  int (*import)(const char*) = library_symbol(library, "fftwf_import_wisdom_from_filename");
  int (*export)(const char*) = library_symbol(library, "fftwf_export_wisdom_to_filename");
  long stride = block.interleaved ? block.lines : 1, distance = block.interleaved ? 1 : block.points;
  struct bartj_dimension axis = {block.points, stride, stride}, lines = {block.lines, distance, distance};
  int sign = block.inverse ? 1 : -1;

  if (block.points * block.lines > LARGEST_MEASURED) return plan(1, &axis, 1, &lines, data, data, sign, FFTW_ESTIMATE);
  char path[PATH_MAX + 32];
  name_wisdom(path, sizeof path);
  bool keeps_wisdom = wisdom_folder[0] && import && export;
  if (keeps_wisdom) import(path);
  void* known = plan(1, &axis, 1, &lines, data, data, sign, FFTW_MEASURE | FFTW_WISDOM_ONLY);
  if (known) return known;
  void* measured = plan(1, &axis, 1, &lines, data, data, sign, FFTW_MEASURE);
  if (measured && keeps_wisdom) save_wisdom(export, path);
  return measured;
}

static void* create(const struct library* library, struct block block, size_t* spare_bytes) {
  struct transform made = {NULL, library_symbol(library, "fftwf_execute_dft"),
                           library_symbol(library, "fftwf_destroy_plan")};
  struct transform* transform = malloc(sizeof *transform);
  void* data = NULL;
  if (transform && made.execute && made.destroy &&
      posix_memalign(&data, 64, block.points * block.lines * 2 * sizeof(float)) == 0)
    made.plan = plan_block(library, block, data);
  free(data);
  if (!made.plan) {
    free(transform);
    return NULL;
  }
  *transform = made;
  *spare_bytes = 0;
  return transform;
}

static bool execute(void* handle, void* data, void* spare) {
  (void)spare;
  struct transform* transform = handle;
  transform->execute(transform->plan, data, data);
  return true;
}

static void destroy(void* handle) {
  struct transform* transform = handle;
  transform->destroy(transform->plan);
  free(transform);
}

const struct engine fftw_engine = {.create = create, .execute = execute, .destroy = destroy};
