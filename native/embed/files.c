/* BART's files and mappings. A command can close or unmap only what it has opened, and leaves nothing open. */
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdio_ext.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include "arrays.h"
#include "blocks.h"
#include "frames.h"
#include "heap.h"
#include "inputs.h"
#include "resources.h"
#include "staging.h"

enum { TWIX_CHANNEL_HEADER_BYTES = 32 };

/* A handle must not be null, and a descriptor may be 0. */
static void* handle_of(int descriptor) { return (void*)((intptr_t)descriptor + 1); }
static void close_descriptor(void* handle) { close((int)((intptr_t)handle - 1)); }
static void close_stream(void* stream) { fclose(stream); }

static int track(int descriptor) {
  if (descriptor >= 0)
    resources_add(close_descriptor, handle_of(descriptor), handle_of(descriptor));
  return descriptor;
}

static const char* locate(const char* path, bool creating) {
  if (arrays_named_in(path))
    frame_fail(BARTJ_ABORTED, 1, "This command needs a file's path, not an array, in place of %s.", path);
  return staging_path(path, creating);
}

[[noreturn]] static void fail_to_write(const char* path, int cause) {
  frame_fail(BARTJ_ABORTED, 1, "Cannot write %s: %s", path, strerror(cause));
}

/* toimg goes on as if it had written the file. Other commands complain, or were only filling a cache. */
static void check_created(const char* path, bool failed) {
  if (failed && inputs_command_is("toimg"))
    fail_to_write(path, errno);
}

int contained_open(const char* path, int flags, mode_t mode) {
  int descriptor = open(locate(path, flags & O_CREAT), flags | O_CLOEXEC, mode);
  check_created(path, descriptor < 0 && (flags & O_CREAT));
  return track(descriptor);
}

/* Returns 0 or the cause. Asking for more than there is would fill the disk, for everybody, before it failed. */
static int claim_blocks(int descriptor, off_t from, off_t bytes) {
  struct statvfs disk;
  bool fits = fstatvfs(descriptor, &disk) != 0 || disk.f_blocks == 0 || (size_t)bytes / disk.f_frsize <= disk.f_bfree;
  return fallocate(descriptor, 0, from, fits ? bytes : 1) != 0 ? errno : fits ? 0 : ENOSPC;
}

/* Claims the blocks now, so that a full disk is an error with its name and not a fault in the middle of the work. */
int contained_ftruncate(int descriptor, off_t bytes) {
  struct stat old;
  if (fstat(descriptor, &old) != 0)
    return -1;
  bool grows = S_ISREG(old.st_mode) && bytes > old.st_size;
  int cause = grows ? claim_blocks(descriptor, old.st_size, bytes - old.st_size) : 0;
  bool full = cause == ENOSPC || cause == EDQUOT;
  if (ftruncate(descriptor, full ? old.st_size : bytes) != 0 || full)
    fail_to_write(staging_name(&old), full ? cause : errno);
  return 0;
}

int contained_openat(int folder, const char* path, int flags, mode_t mode) {
  return track(openat(folder, path, flags | O_CLOEXEC, mode));
}

int contained_shm_open(const char* name, int flags, mode_t mode) { return track(shm_open(name, flags, mode)); }
int contained_mkstemp(char* pattern) { return track(mkostemp(pattern, O_CLOEXEC)); }
int contained_close(int descriptor) { return resources_remove(close_descriptor, handle_of(descriptor)) ? close(descriptor) : 0; }
int contained_unlink(const char* path) { return staging_replace(path) ? 0 : unlink(path); }

FILE* contained_fopen(const char* path, const char* mode) {
  FILE* stream = fopen(mode[0] == 'a' ? path : locate(path, mode[0] == 'w'), mode);
  check_created(path, !stream && mode[0] == 'w');
  if (stream)
    resources_add(close_stream, stream, stream);
  return stream;
}

/* BART looks at no result of writing to a stream. */
int contained_fclose(FILE* stream) {
  if (!resources_remove(close_stream, stream))
    return EOF;
  struct stat file = {};
  fstat(fileno(stream), &file);
  bool written = __fwriting(stream), failed = ferror(stream);
  /* An earlier failure has left no cause behind, but one more byte meets the same one. */
  errno = EIO;
  if (written && failed)
    fputc(0, stream);
  int status = fclose(stream);
  if (written && (failed || status != 0))
    fail_to_write(staging_name(&file), errno);
  return status;
}

char* contained_realpath(const char* path, char* result) {
  char resolved[PATH_MAX];
  if (!realpath(path, resolved))
    return nullptr;
  return result ? strcpy(result, resolved) : contained_strdup(resolved);
}

struct mapping {
  void* start;
  size_t bytes;
};

static void unmap_file(void* handle) {
  struct mapping* mapping = handle;
  munmap(mapping->start, mapping->bytes);
  free(mapping);
}

/* Anonymous memory comes from the heap, where it is counted and reused. BART unmaps by the page. */
static void* map_anonymous(size_t bytes) {
  void* memory = contained_calloc(1, bytes + PAGE_BYTES);
  void* page = (void*)(((uintptr_t)memory + PAGE_BYTES - 1) / PAGE_BYTES * PAGE_BYTES);
  resources_add(contained_free, page, memory);
  return page;
}

void* contained_mmap(void* hint, size_t bytes, int protection, int flags, int descriptor, off_t offset) {
  if (protection == PROT_NONE)
    flags |= MAP_NORESERVE;
  else if (flags & MAP_ANONYMOUS)
    return map_anonymous(bytes);
  struct mapping* mapping = malloc(sizeof *mapping);
  void* start = mapping ? mmap(hint, bytes, protection, flags, descriptor, offset) : MAP_FAILED;
  if (start == MAP_FAILED) {
    free(mapping);
    return MAP_FAILED;
  }
  *mapping = (struct mapping){start, bytes};
  resources_add(unmap_file, start, mapping);
  return start;
}

/* Some commands give the wrong size here, which would take pages away from the JVM. */
int contained_munmap(void* start, size_t) {
  void* handle = resources_remove(unmap_file, start);
  if (handle)
    unmap_file(handle);
  else
    contained_free(resources_remove(contained_free, start));
  return 0;
}

/* A caller that takes a command's text has not lent it the process's standard input and output. */
static void refuse_standard_stream(int descriptor) {
  struct run* command = frame_command();
  if (descriptor <= STDERR_FILENO && command && command->job)
    frame_fail(BARTJ_ABORTED, 1, "A pipe (\"-\") works only on the command line. Give an array or a file's path.");
}

ssize_t contained_read(int descriptor, void* buffer, size_t bytes) {
  refuse_standard_stream(descriptor);
  ssize_t count = read(descriptor, buffer, bytes);
  /* twixread wants a channel's header after the end mark, which Pulseq scans lack. A cut file fails at the next read. */
  if (count == 0 && bytes == TWIX_CHANNEL_HEADER_BYTES && inputs_command_is("twixread")) {
    memset(buffer, 0, bytes);
    return (ssize_t)bytes;
  }
  return count;
}

/* BART's own message would name neither the file nor the cause. */
static ssize_t check_written(int descriptor, ssize_t count) {
  int cause = errno;
  struct stat file;
  if (count < 0 && descriptor > STDERR_FILENO && fstat(descriptor, &file) == 0 && S_ISREG(file.st_mode))
    fail_to_write(staging_name(&file), cause);
  errno = cause;
  return count;
}

ssize_t contained_write(int descriptor, const void* buffer, size_t bytes) {
  refuse_standard_stream(descriptor);
  return check_written(descriptor, write(descriptor, buffer, bytes));
}

int contained_vdprintf(int descriptor, const char* format, va_list arguments) {
  refuse_standard_stream(descriptor);
  return (int)check_written(descriptor, vdprintf(descriptor, format, arguments));
}

int __real_read_cfl_header(int descriptor, const char* path, char** data, char** command, int rank, long* dims);

int __wrap_read_cfl_header(int descriptor, const char* path, char** data, char** command, int rank, long* dims) {
  int length = __real_read_cfl_header(descriptor, path, data, command, rank, dims);
  if (length < 0)
    frame_fail(BARTJ_ABORTED, 1,
               "%s must be plain text, without a byte-order mark, that has a line '# Dimensions' and then sizes for at most %d axes.",
               path, rank);
  return length;
}
