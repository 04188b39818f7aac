#include "nufft/finufft.h"

#include <math.h>
#include <stdio.h>

#include "imports.h"
#include "nufft/grid_fft.h"
#include "nufft/ordering.h"
#include "threads.h"

static const char* prepare(struct library* library);

static const char* const files[] = {"libfinufft.so", NULL};
static struct library searched = {.name = "finufft", .files = files, .python_package = "finufft", .prepare = prepare};
static struct library* chosen = &searched;

static bool bind(const struct library* library, struct finufft* api) {
  api->default_options = library_symbol(library, "finufftf_default_opts");
  api->make_plan = library_symbol(library, "finufftf_makeplan");
  api->set_points = library_symbol(library, "finufftf_setpts");
  api->execute = library_symbol(library, "finufftf_execute");
  api->destroy = library_symbol(library, "finufftf_destroy");
  if (!api->default_options || !api->make_plan || !api->set_points || !api->execute || !api->destroy) return false;
  // No function gives the version, so it is told by the defaults and by what 2.5 added.
  struct finufft_options defaults = {.oversampling = -1, .after_known = -1};
  api->default_options(&defaults);
  api->minor_version = defaults.check_bounds ? 3 : library_symbol(library, "finufftf_execute_adjoint") ? 5 : 4;
  // Later releases refuse tolerances that 2.5 takes, and share the spreading among threads in another way.
  if (api->minor_version == 5 && defaults.after_known != -1) return false;
  api->threaded = import_of(library->handle, "GOMP_parallel") && !import_of(library->handle, "__kmpc_fork_call");
  return defaults.show_warnings == 1 && defaults.threads == 0 && defaults.sort == 2 && defaults.oversampling == 0;
}

static const char* prepare(struct library* library) {
  struct finufft api;
  if (!bind(library, &api)) return "it does not have the single-precision interface of FINUFFT 2.3 to 2.5";
  // Whoever loaded it before may hold plans of its own FFTW.
  if (!library->was_present && !(grid_fft_install(library->handle) && ordering_install(library->handle)))
    return "its table of imports cannot be written";
  snprintf(library->version, sizeof library->version, "FINUFFT 2.%d%s", api.minor_version,
           api.threaded ? "" : ", held to one thread as it is no GNU OpenMP build");
  return NULL;
}

static int load(struct library* library, struct bartj_error* error) {
  threads_share_runtime();
  if (library && library_load(library)) return 0;
  return fail_with(error, "cannot use FINUFFT (%s)", library ? library_problem(library) : "out of memory");
}

int finufft_choose(const char* path, bool required, struct bartj_error* error) {
  struct library* library = path[0] ? library_at(path, prepare) : &searched;
  struct bartj_error failure;
  if ((path[0] || required) && load(library, &failure))
    return fail_with(error, "%s; %s", failure.message,
                     path[0] ? "the choices are the path of libfinufft.so, or a folder with one for each level"
                             : "the other choices for the NUFFT are auto, batched and bart");
  chosen = library;
  return 0;
}

int finufft_get(struct finufft* api, struct bartj_error* error) {
  library_lock();
  int status = load(chosen, error);
  if (status == 0) bind(chosen, api);
  library_unlock();
  return status;
}

void finufft_describe(struct text* report) {
  struct bartj_error ignored;  // The library's own line tells what went wrong.
  if (load(chosen, &ignored) == 0)
    text_append(report, "finufft\t%d\t%ld\n", grid_fft_is_installed(chosen->handle), grid_fft_count());
  library_describe(chosen, "nufft", report);
}

double finufft_request_for(const struct finufft* api, const struct bartj_nufft_policy* policy, int rank) {
  bool old = api->minor_version < 5, standard = policy->oversampling == 2;
  // The old rule for other ratios ignores the rank, and misses the tolerance up to sevenfold in two or three.
  if (policy->width == 0) return old && !standard && rank > 1 ? policy->tolerance / 2 : policy->tolerance;
  // These invert each release's rule for the width, at the middle of the step.
  double decay = M_PI * sqrt(1 - 1 / policy->oversampling);
  if (!old) return 0.18 * pow(1.4, rank - 1) * exp(-decay * (policy->width - 1.5));
  return standard ? pow(10, 1.5 - policy->width) : exp(-decay * (policy->width - 0.5));
}
