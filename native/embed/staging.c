#include "staging.h"

#include <errno.h>
#include <limits.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <unistd.h>

struct file {
  char* path;
  /* Read and then written without an unlink between: `copy` and `join -a` update part of an existing array.
   * Its header still gets a draft. */
  bool updated_in_place;
  /* Both null unless it has a draft. The target is the path with its links followed. */
  char* draft;
  char* target;
  struct file* older;
};

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static struct file* newest;

static const char* name_of(const char* path) {
  const char* slash = strrchr(path, '/');
  return slash ? slash + 1 : path;
}

static bool ends_with(const char* text, const char* suffix) {
  size_t length = strlen(text);
  return length >= strlen(suffix) && strcmp(text + length - strlen(suffix), suffix) == 0;
}

/* Devices, FIFOs and the temporary file behind a pipe are shared with other processes while the command runs. */
static bool is_shared(const char* path) {
  const char* name = name_of(path);
  if (strlen(name) == strlen("bart-XXXXXX") && strncmp(name, "bart-", 5) == 0 && !strchr(name, '.'))
    return true;
  struct stat status;
  return strncmp(path, "/dev/std", 8) == 0 || (stat(path, &status) == 0 && !S_ISREG(status.st_mode));
}

static struct file* find(const char* path) {
  for (struct file* file = newest; file; file = file->older)
    if (strcmp(file->path, path) == 0)
      return file;
  struct file* file = calloc(1, sizeof *file);
  if (!file || !(file->path = strdup(path))) {
    free(file);
    return nullptr;
  }
  file->older = newest;
  return newest = file;
}

static void name_draft(struct file* file) {
  /* Opening the file itself then gives the error that the executable gives. */
  if (access(file->path, F_OK) == 0 && access(file->path, W_OK) != 0)
    return;
  unsigned long long unique;
  if (getrandom(&unique, sizeof unique, 0) != sizeof unique)
    return;
  char* target = realpath(file->path, nullptr) ?: strdup(file->path);
  if (target && asprintf(&file->draft, "%.*s.bartj-%016llx", (int)(name_of(target) - target), target, unique) >= 0) {
    file->target = target;
  } else {
    file->draft = nullptr;
    free(target);
  }
}

const char* staging_path(const char* path, bool creating) {
  if (is_shared(path))
    return path;
  pthread_mutex_lock(&mutex);
  struct file* file = find(path);
  if (file && !file->draft) {
    if (!creating)
      file->updated_in_place = !ends_with(path, ".hdr") && access(path, F_OK) == 0;
    else if (!file->updated_in_place)
      name_draft(file);
  }
  const char* result = file && file->draft ? file->draft : path;
  pthread_mutex_unlock(&mutex);
  return result;
}

const char* staging_name(const struct stat* opened) {
  const char* name = "an output";
  pthread_mutex_lock(&mutex);
  for (struct file* file = newest; file; file = file->older) {
    struct stat status;
    if (stat(file->draft ?: file->path, &status) == 0 && status.st_ino == opened->st_ino && status.st_dev == opened->st_dev)
      name = file->path;
  }
  pthread_mutex_unlock(&mutex);
  return name;
}

void staging_update_in_place(const char* name) {
  char data[PATH_MAX];
  snprintf(data, sizeof data, "%s.cfl", name);
  staging_path(data, false);
  staging_path(name, false);
}

bool staging_replace(const char* path) {
  if (is_shared(path))
    return false;
  pthread_mutex_lock(&mutex);
  struct file* file = find(path);
  if (file && file->draft)
    unlink(file->draft);
  else if (file)
    file->updated_in_place = false;
  pthread_mutex_unlock(&mutex);
  return file;
}

static bool publish(struct file* file) {
  struct stat old;
  if (stat(file->target, &old) == 0)
    chmod(file->draft, old.st_mode & ACCESSPERMS);
  return rename(file->draft, file->target) == 0;
}

static bool publish_all(bool headers, char* message, size_t capacity) {
  for (struct file* file = newest; file; file = file->older) {
    if (file->draft && ends_with(file->path, ".hdr") == headers && access(file->draft, F_OK) == 0 && !publish(file)) {
      snprintf(message, capacity, "Cannot write %s: %s", file->path, strerror(errno));
      return false;
    }
  }
  return true;
}

/* Headers go last, so that a reader who waits for one finds its data. */
bool staging_commit(char* message, size_t capacity) {
  return publish_all(false, message, capacity) && publish_all(true, message, capacity);
}

/* Also runs when the process exits in the middle of a command, as it does on an interrupt. */
[[gnu::destructor]] static void delete_drafts(void) {
  pthread_mutex_lock(&mutex);
  for (struct file* file = newest; file; file = file->older)
    if (file->draft)
      unlink(file->draft);
  pthread_mutex_unlock(&mutex);
}

void staging_end(void) {
  delete_drafts();
  pthread_mutex_lock(&mutex);
  while (newest) {
    struct file* file = newest;
    newest = file->older;
    free(file->path);
    free(file->draft);
    free(file->target);
    free(file);
  }
  pthread_mutex_unlock(&mutex);
}
