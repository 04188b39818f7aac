#include "fft/kernel.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "levels.h"
#include "mkl.h"

// The bounds on the kernels that no plan uses.
enum { MAX_IDLE_KERNELS = 64, MAX_IDLE_POINTS = 1 << 21 };
enum { NAMED_SOURCES = 3 };

static const char* prepare(struct library* library);

static const char* const fftw_files[] = {"libfftw3f.so.3", "libfftw3f.so", NULL};
static const char* const builtin_files[] = {"libbartj_pocketfft.so", NULL};
static struct library named[NAMED_SOURCES] = {
    {.name = "mkl", .files = mkl_files, .prepare = prepare},
    {.name = "fftw", .files = fftw_files, .prepare = prepare},
    {.name = "builtin", .files = builtin_files, .prepare = prepare, .bundled = true},
};

static struct library* chosen;
static struct kernel* newest;
static long kernels_made;

static const struct engine* engine_of(const struct library* library, int level) {
  if (library_symbol(library, "DftiComputeForward")) return &mkl_engine;
  if (library_symbol(library, "fftwf_plan_guru64_dft")) return &fftw_engine;
  char symbol[40];
  snprintf(symbol, sizeof symbol, "bartj_pocketfft_%d", level);
  return library_symbol(library, symbol);
}

static const char* prepare(struct library* library) {
  const struct engine* engine = engine_of(library, 0);
  if (!engine) return "it has neither MKL's DFTI nor FFTW's single-precision interface";
  if (engine == &mkl_engine) return mkl_prepare(library);
  const char* version = engine == &fftw_engine ? library_symbol(library, "fftwf_version") : "pocketfft";
  snprintf(library->version, sizeof library->version, "%s", version ? version : "");
  return NULL;
}

int kernels_choose(const char* choice, struct bartj_error* error) {
  struct library* library = choice[0] == '/' ? library_at(choice, prepare) : NULL;
  for (int i = 0; i < NAMED_SOURCES; i++)
    if (strcmp(choice, named[i].name) == 0) library = &named[i];
  if (choice[0] && !(library && library_load(library)))
    return fail_with(error, "cannot use '%s' for the FFT (%s); the choices are mkl, fftw, builtin, "
                     "or the path of a shared library", choice, library ? library_problem(library) : "unknown name");
  chosen = library;
  return 0;
}

static const struct library* source(void) {
  if (chosen) return chosen;
  for (int i = 0; i < NAMED_SOURCES; i++)
    if (library_load(&named[i])) return &named[i];
  return NULL;
}

static bool serves(const struct kernel* kernel, const struct library* library, struct block block) {
  return kernel->library == library && kernel->block.points == block.points && kernel->block.lines == block.lines &&
         kernel->block.inverse == block.inverse && kernel->block.level == block.level &&
         kernel->block.interleaved == (block.interleaved || kernel->engine->needs_interleaved);
}

static struct kernel* take_cached(const struct library* library, struct block block) {
  for (struct kernel** link = &newest; *link; link = &(*link)->older) {
    struct kernel* kernel = *link;
    if (serves(kernel, library, block)) {
      *link = kernel->older;
      return kernel;
    }
  }
  return NULL;
}

static struct kernel* make(const struct library* library, struct block block) {
  struct kernel* kernel = calloc(1, sizeof *kernel);
  if (!kernel) return NULL;
  kernel->library = library;
  kernel->engine = engine_of(library, block.level);
  kernel->block = block;
  kernel->block.interleaved |= kernel->engine->needs_interleaved;
  kernel->transform = kernel->engine->create(library, kernel->block, &kernel->spare_bytes);
  if (!kernel->transform) {
    free(kernel);
    return NULL;
  }
  kernels_made++;
  return kernel;
}

struct kernel* kernel_acquire(struct block block, struct bartj_error* error) {
  block.level = levels_current();
  library_lock();
  const struct library* library = source();
  struct kernel* kernel = library ? take_cached(library, block) : NULL;
  if (library && !kernel) kernel = make(library, block);
  if (kernel) {
    kernel->users++;
    kernel->older = newest;
    newest = kernel;
  } else if (library) {
    fail_with(error, "%s cannot plan a transform of %ld points", library->name, block.points);
  } else {
    fail_with(error, "cannot load the bundled FFT: %s", library_problem(&named[NAMED_SOURCES - 1]));
  }
  library_unlock();
  return kernel;
}

void kernel_release(struct kernel* released) {
  library_lock();
  released->users--;
  long idle = 0, points = 0;
  for (struct kernel **link = &newest, *kernel; (kernel = *link);) {
    if (kernel->users == 0 && (idle == MAX_IDLE_KERNELS || points + kernel->block.points > MAX_IDLE_POINTS)) {
      *link = kernel->older;
      kernel->engine->destroy(kernel->transform);
      free(kernel);
      continue;
    }
    idle += kernel->users == 0;
    points += kernel->users == 0 ? kernel->block.points : 0;
    link = &kernel->older;
  }
  library_unlock();
}

void kernels_describe(struct text* report) {
  const struct library* library = source();
  text_append(report, "fft\t%s\t%ld\n", library ? library->name : "none", kernels_made);
  for (const struct kernel* kernel = newest; kernel; kernel = kernel->older)
    text_append(report, "kernel\t%s\t%ld\n", kernel->library->name, kernel->block.points);
  if (chosen && !chosen->files) library_describe(chosen, "fft", report);
  for (int i = 0; i < NAMED_SOURCES; i++) library_describe(&named[i], "fft", report);
}
