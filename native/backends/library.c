#include "library.h"

#include <dirent.h>
#include <dlfcn.h>
#include <link.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static pthread_mutex_t lock = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;
static char* search_folders;
static struct library* named_files;

void library_lock(void) { pthread_mutex_lock(&lock); }

void library_unlock(void) { pthread_mutex_unlock(&lock); }

void library_search_in(const char* folders) {
  free(search_folders);
  search_folders = strdup(folders);
}

static void pass_over(struct library* library, const char* file, const char* reason) {
  if (strstr(library->passed_over, file)) return;
  struct text note = {library->passed_over, sizeof library->passed_over, strlen(library->passed_over)};
  if (note.length > 0) text_append(&note, "; ");
  // The loader's own messages begin with the file.
  if (strstr(reason, file) != reason) text_append(&note, "%s: ", file);
  text_append(&note, "%s", reason);
}

static bool try_handle(struct library* library, void* handle, bool was_present) {
  struct link_map* map;
  if (!handle || dlinfo(handle, RTLD_DI_LINKMAP, &map) != 0) return false;
  if (!realpath(map->l_name, library->path)) snprintf(library->path, sizeof library->path, "%s", map->l_name);
  library->handle = handle;
  library->was_present = was_present;
  const char* problem = library->prepare ? library->prepare(library) : NULL;
  if (!problem) return true;
  pass_over(library, library->path, problem);
  library->handle = NULL;
  library->path[0] = library->version[0] = '\0';
  return false;
}

static bool try_present(struct library* library, const char* file) {
  return try_handle(library, dlopen(file, RTLD_LAZY | RTLD_NOLOAD), true);
}

// Binds every symbol at once: one found missing later would end the process.
static bool try_file(struct library* library, const char* file) {
  if (try_present(library, file)) return true;
  void* handle = dlopen(file, RTLD_NOW | RTLD_LOCAL);
  if (!handle && file[0] == '/') pass_over(library, file, dlerror());
  return try_handle(library, handle, false);
}

static bool try_folder(struct library* library, const char* folder, int length) {
  for (const char* const* file = library->files; *file; file++) {
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%.*s%s%s", length, folder, length > 0 ? "/" : "", *file);
    if ((length == 0 || access(path, F_OK) == 0) && try_file(library, path)) return true;
  }
  return false;
}

// A folder's packages are in python3.N/site-packages.
static bool try_python(struct library* library, const char* folder, int length) {
  char path[PATH_MAX];
  snprintf(path, sizeof path, "%.*s", length, folder);
  DIR* listing = library->python_package ? opendir(path) : NULL;
  bool found = false;
  for (struct dirent* entry; listing && !found && (entry = readdir(listing));) {
    if (strncmp(entry->d_name, "python3", strlen("python3")) != 0) continue;
    snprintf(path, sizeof path, "%.*s/%s/site-packages/%s", length, folder, entry->d_name, library->python_package);
    found = try_folder(library, path, strlen(path));
  }
  if (listing) closedir(listing);
  return found;
}

static bool search(struct library* library) {
  if (!library->files) return try_file(library, library->name);
  if (library->bundled) {
    Dl_info core;
    const char* slash = dladdr(&lock, &core) ? strrchr(core.dli_fname, '/') : NULL;
    return slash && try_folder(library, core.dli_fname, slash - core.dli_fname);
  }
  for (const char* const* file = library->files; *file; file++)
    if (try_present(library, *file)) return true;
  const char* end;
  for (const char* folder = search_folders ? search_folders : "\n"; (end = strchr(folder, '\n')); folder = end + 1)
    if (try_folder(library, folder, end - folder) || try_python(library, folder, end - folder)) return true;
  return false;
}

bool library_load(struct library* library) {
  // A file that the user names gets another chance, as it may have been put right.
  if (!library->searched || (!library->handle && !library->files)) {
    library->passed_over[0] = '\0';
    search(library);
  }
  library->searched = true;
  return library->handle;
}

struct library* library_at(const char* path, const char* (*prepare)(struct library*)) {
  for (struct library* known = named_files; known; known = known->next)
    if (known->prepare == prepare && strcmp(known->name, path) == 0) return known;
  struct library* library = calloc(1, sizeof *library + strlen(path) + 1);
  if (!library) return NULL;
  library->name = strcpy((char*)(library + 1), path);
  library->prepare = prepare;
  library->next = named_files;
  return named_files = library;
}

void* library_symbol(const struct library* library, const char* name) { return dlsym(library->handle, name); }

const char* library_problem(const struct library* library) {
  return library->passed_over[0] ? library->passed_over : "not found";
}

void library_describe(const struct library* library, const char* role, struct text* report) {
  const char* state = library->handle ? "loaded" : library->searched ? "unavailable" : "not needed";
  const char* note = library->searched && !library->handle ? library_problem(library) : library->passed_over;
  text_append(report, "library\t%s\t%s\t%s\t%s\t%s\t%s\n", role, library->name, state, library->path, library->version,
              note);
}
