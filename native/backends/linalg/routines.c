#include "linalg/routines.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "library.h"
#include "misc/misc.h"
#include "mkl.h"
#include "threads.h"

enum { OPENBLAS_SERIAL = 0, OPENBLAS_PTHREADS = 1 };
enum { NAMED_SOURCES = 3 };

struct source {
  const struct library* library;
  mkl_thread_setter* set_threads;
  bool takes_turns;
  // It depends on the compiler that built the library, so only MKL is trusted not to.
  bool may_read_ahead;
};

// Never freed, since another thread may be calling through it. A new one is made only when the choice changes.
struct table {
  struct source sources[1 + NAMED_SOURCES];
  struct {
    void* function;
    const struct source* source;
    atomic_bool used;
  } entries[ROUTINE_COUNT];
};

#define ROUTINE_NAME(name) #name,
static const char* const names[] = {ROUTINES(ROUTINE_NAME)};

static const char* prepare(struct library* library);

static const char* const openblas_files[] = {"libopenblas.so.0", "libopenblas.so", NULL};
static const char* const builtin_files[] = {"libbartj_lapack.so", NULL};
static struct library named[NAMED_SOURCES] = {
    {.name = "mkl", .files = mkl_files, .prepare = prepare},
    {.name = "openblas", .files = openblas_files, .prepare = prepare},
    {.name = "builtin", .files = builtin_files, .prepare = prepare, .bundled = true},
};

static struct library* first;  // the user's choice, if any
static _Atomic(struct table*) table;
static pthread_mutex_t turn = PTHREAD_MUTEX_INITIALIZER;

static void* find(const struct library* library, enum routine routine) {
  // Fortran compilers disagree on how a complex result is returned.
  if (routine == ROUTINE_cdotu) return library_symbol(library, "cblas_cdotu_sub");
  char symbol[16];
  snprintf(symbol, sizeof symbol, "%s_", names[routine]);
  return library_symbol(library, symbol);
}

// Asks in ways that are harmless with either width of integer.
static bool has_wide_integers(const struct library* library) {
  void (*scale)(const void*, const float*, float*, const void*) = find(library, ROUTINE_sscal);
  void (*version)(void*, void*, void*) = library_symbol(library, "ilaver_");
  if (scale) {
    int32_t one_or_negative[2] = {1, -1};
    int64_t stride = 1;
    float two = 2, x = 1;
    scale(one_or_negative, &two, &x, &stride);
    if (x != 2) return true;
  }
  int64_t numbers[3] = {-1, -1, -1};
  if (version) version(&numbers[0], &numbers[1], &numbers[2]);
  return numbers[0] >= 0;
}

static int openblas_threading(const struct library* library) {
  int (*threading)(void) = library_symbol(library, "openblas_get_parallel");
  return threading ? threading() : -1;
}

static const char* prepare(struct library* library) {
  const char* problem = mkl_is(library) ? mkl_prepare(library) : NULL;
  if (problem) return problem;
  if (has_wide_integers(library) || (!find(library, ROUTINE_sscal) && library_symbol(library, "sscal_64_")))
    return "it is built for 64-bit integers";
  int offered = 0;
  for (int routine = 0; routine < ROUTINE_COUNT; routine++) offered += find(library, routine) != NULL;
  if (offered == 0) return "it has none of the BLAS and LAPACK routines";

  const char* (*configuration)(void) = library_symbol(library, "openblas_get_config");
  void (*version)(int*, int*, int*) = library_symbol(library, "ilaver_");
  if (configuration) {
    // A pool of its own would compete with ours, inside BART's parallel loops too.
    bool own_pool = openblas_threading(library) == OPENBLAS_PTHREADS;
    if (own_pool) ((void (*)(int))library_symbol(library, "openblas_set_num_threads"))(1);
    snprintf(library->version, sizeof library->version, "%s%s", configuration(),
             own_pool ? ", held to one thread as it is no OpenMP build" : "");
  } else if (version && !library->version[0]) {
    int major, minor, patch;
    version(&major, &minor, &patch);
    snprintf(library->version, sizeof library->version, "LAPACK %d.%d.%d", major, minor, patch);
  }
  return NULL;
}

// Fills the gaps from one library, and returns how many remain.
static int fill(struct table* filled, struct source* source, struct library* library) {
  if (library && library_load(library))
    *source = (struct source){library, mkl_threads(library), openblas_threading(library) == OPENBLAS_SERIAL,
                              !mkl_is(library)};
  int gaps = 0;
  for (int routine = 0; routine < ROUTINE_COUNT; routine++) {
    if (source->library && !filled->entries[routine].function) {
      filled->entries[routine].function = find(library, routine);
      filled->entries[routine].source = source;
    }
    gaps += !filled->entries[routine].function;
  }
  return gaps;
}

static int make_table(struct bartj_error* error) {
  struct table* filled = calloc(1, sizeof *filled);
  if (!filled) return fail_with(error, "out of memory");
  int gaps = fill(filled, &filled->sources[0], first);
  for (int i = 0; i < NAMED_SOURCES && gaps > 0; i++) gaps = fill(filled, &filled->sources[i + 1], &named[i]);
  if (gaps > 0) {
    free(filled);
    return fail_with(error, "cannot load the bundled LAPACK: %s", library_problem(&named[NAMED_SOURCES - 1]));
  }
  table = filled;
  return 0;
}

int routines_load(struct bartj_error* error) {
  if (table) return 0;
  library_lock();
  int status = table ? 0 : make_table(error);
  library_unlock();
  return status;
}

int routines_choose(const char* choice, struct bartj_error* error) {
  struct library* chosen = choice[0] == '/' ? library_at(choice, prepare) : NULL;
  for (int i = 0; i < NAMED_SOURCES; i++)
    if (strcmp(choice, named[i].name) == 0) chosen = &named[i];
  if (choice[0] && !(chosen && library_load(chosen)))
    return fail_with(error, "cannot use '%s' for BLAS and LAPACK (%s); the choices are mkl, openblas, builtin, "
                     "or the path of a shared library", choice, chosen ? library_problem(chosen) : "unknown name");
  if (chosen != first) table = NULL;
  first = chosen;
  return 0;
}

static struct table* loaded_table(void) {
  struct table* current;
  struct bartj_error failure;
  while (!(current = table))
    if (routines_load(&failure)) error("%s\n", failure.message);
  return current;
}

bool routine_may_read_ahead(enum routine routine) { return loaded_table()->entries[routine].source->may_read_ahead; }

struct call routine_begin(enum routine routine) {
  struct table* current = loaded_table();
  if (!current->entries[routine].used) current->entries[routine].used = true;
  struct call call = {current->entries[routine].function, current->entries[routine].source, 0};
  if (call.source->set_threads) call.former_threads = call.source->set_threads(threads_available());
  // OpenBLAS's serial build is not safe to call from two threads.
  if (call.source->takes_turns) pthread_mutex_lock(&turn);
  return call;
}

void routine_end(struct call call) {
  if (call.source->takes_turns) pthread_mutex_unlock(&turn);
  if (call.source->set_threads) call.source->set_threads(call.former_threads);
}

void routines_describe(struct text* report) {
  struct bartj_error ignored;  // The libraries' own lines tell what went wrong.
  if (routines_load(&ignored) == 0)
    for (int routine = 0; routine < ROUTINE_COUNT; routine++)
      text_append(report, "routine\t%s\t%s\t%d\n", names[routine], table->entries[routine].source->library->name,
                  table->entries[routine].used);
  if (first && !first->files) library_describe(first, "blas", report);
  for (int i = 0; i < NAMED_SOURCES; i++) library_describe(&named[i], "blas", report);
}
