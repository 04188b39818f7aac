#include "mkl.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "imports.h"
#include "threads.h"

enum { INTERFACE_LP64 = 0, THREADING_SEQUENTIAL = 1, THREADING_GNU = 3 };

const char* const mkl_files[] = {"libmkl_rt.so.3", "libmkl_rt.so.2", "libmkl_rt.so.1", "libmkl_rt.so", NULL};

bool mkl_is(const struct library* library) { return library_symbol(library, "MKL_Get_Version"); }

// Whether a part lies beside the file that holds `symbol`, with the same version in its name.
static bool has_part(void* symbol, const char* part) {
  Dl_info info;
  char dispatcher[PATH_MAX], path[2 * PATH_MAX];
  if (!dladdr(symbol, &info) || !realpath(info.dli_fname, dispatcher)) return false;
  const char* name = strrchr(dispatcher, '/') + 1;
  const char* suffix = strstr(name, ".so");
  snprintf(path, sizeof path, "%.*slibmkl_%s%s", (int)(name - dispatcher), dispatcher, part, suffix ? suffix : ".so");
  return access(path, R_OK) == 0;
}

// MKL would print its complaint about a bad argument. LAPACK's info reports that as well.
static void stay_silent(void) {}

// MKL opens the OpenMP runtime in its own folder, which in a conda environment is a second one.
static void* open_part(const char* file, int mode) {
  return dlopen(file && strcmp(basename(file), OPENMP_RUNTIME) == 0 ? OPENMP_RUNTIME : file, mode);
}

const char* mkl_prepare(struct library* library) {
  int (*set_interface)(int) = library_symbol(library, "MKL_Set_Interface_Layer");
  int (*set_threading)(int) = library_symbol(library, "MKL_Set_Threading_Layer");
  if (!set_interface || !set_threading) return "it is not MKL's single dynamic library, libmkl_rt";
  // MKL ends the process when it cannot load a part of itself.
  bool threaded = has_part(set_interface, "gnu_thread");
  if (!has_part(set_interface, "core") || !has_part(set_interface, "def") || !has_part(set_interface, "intel_lp64") ||
      !(threaded || has_part(set_interface, "sequential")))
    return "the rest of MKL is not in its folder";
  threads_share_runtime();
  if (!library->was_present) import_replace(library->handle, "dlopen", open_part);
  set_interface(INTERFACE_LP64);
  set_threading(threaded ? THREADING_GNU : THREADING_SEQUENTIAL);
  void* (*set_complaint)(void (*)(void)) = library_symbol(library, "mkl_set_xerbla");
  if (set_complaint && !library->was_present) set_complaint(stay_silent);

  struct {
    int major, minor, update, patch;
    const char* texts[8];
  } version = {0};
  ((void (*)(void*))library_symbol(library, "MKL_Get_Version"))(&version);
  snprintf(library->version, sizeof library->version, "MKL %d.%d", version.major, version.update);
  return NULL;
}

mkl_thread_setter* mkl_threads(const struct library* library) {
  return library_symbol(library, "MKL_Set_Num_Threads_Local");
}
