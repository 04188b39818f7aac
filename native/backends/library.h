// Finds and loads shared libraries. None is ever unloaded, so plans and running calls outlive a change of choice.
#ifndef BARTJ_LIBRARY_H
#define BARTJ_LIBRARY_H

#include <limits.h>
#include <stdbool.h>

#include "text.h"

struct library {
  const char* name;          // as the user chooses it: "mkl", say, or a path
  const char* const* files;  // the file names to look for, ended by NULL; none if the name is a path
  const char* python_package;  // a package whose folder may hold the file, if any
  bool bundled;              // whether it lies beside the core
  // Readies a loaded file for use and fills in the version. Returns NULL, or why the file is unfit.
  const char* (*prepare)(struct library* library);

  bool searched;
  void* handle;      // NULL unless it was found and is fit
  bool was_present;  // whether something else had loaded it into the process
  char path[PATH_MAX];
  char version[200];
  char passed_over[2048];  // the files that were rejected, and why
  struct library* next;
};

// Guards every function here, the choice of libraries, and FFTW's planner. A thread may take it repeatedly.
void library_lock(void);
void library_unlock(void);

// Sets the folders to search, in the form that bartj_configure takes.
void library_search_in(const char* folders);

// Searches once: the process first, then the folders. Returns whether the library is ready.
bool library_load(struct library* library);

// The entry for a file that the user names.
struct library* library_at(const char* path, const char* (*prepare)(struct library*));

void* library_symbol(const struct library* library, const char* name);

// Why library_load failed.
const char* library_problem(const struct library* library);

// Appends the line "library, role, name, state, path, version, note".
void library_describe(const struct library* library, const char* role, struct text* report);

#endif
