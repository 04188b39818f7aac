#include "registry.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <linux/magic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/vfs.h>
#include <unistd.h>

#define SOCKET "socket"
#define RECORD "record"

enum { ZFS_MAGIC = 0x2fc12fc1, XFS_MAGIC = 0x58465342, BCACHEFS_MAGIC = 0xca451a4e };

struct file_name {
  char text[48];
};

static struct file_name file_name(struct worker_name name, const char* kind) {
  struct file_name file;
  snprintf(file.text, sizeof file.text, "%016" PRIx64 "-%016" PRIx64 ".%s", name.identity, name.serial, kind);
  return file;
}

/* On any other kind, locks and sockets may be shared with other hosts, or not work at all. */
static bool is_usable(const char* base) {
  static const uint32_t local[] = {TMPFS_MAGIC,           RAMFS_MAGIC,      EXT4_SUPER_MAGIC, XFS_MAGIC,     BTRFS_SUPER_MAGIC,
                                   OVERLAYFS_SUPER_MAGIC, F2FS_SUPER_MAGIC, ZFS_MAGIC,        BCACHEFS_MAGIC};
  struct statfs system;
  if (!base || base[0] != '/' || statfs(base, &system) != 0 || access(base, W_OK | X_OK) != 0)
    return false;
  for (size_t i = 0; i < sizeof local / sizeof *local; i++)
    if ((uint32_t)system.f_type == local[i])
      return true;
  return false;
}

static int open_below(const char* base) {
  char path[PATH_MAX];
  if (snprintf(path, sizeof path, "%s/bartj-workers-%u", base, geteuid()) >= PATH_MAX)
    return -1;
  int flags = O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC;
  int folder = open(path, flags);
  if (folder < 0 && errno == ENOENT && (mkdir(path, S_IRWXU) == 0 || errno == EEXIST))
    folder = open(path, flags);
  struct stat status;
  if (folder < 0 || (fstat(folder, &status) == 0 && status.st_uid == geteuid() && (status.st_mode & ACCESSPERMS) == S_IRWXU))
    return folder;
  close(folder);
  return -1;
}

int registry_open(void) {
  const char* bases[] = {getenv("XDG_RUNTIME_DIR"), "/tmp", "/dev/shm"};
  for (size_t i = 0; i < sizeof bases / sizeof *bases; i++)
    if (is_usable(bases[i]))
      return open_below(bases[i]);
  return -1;
}

int registry_open_record(int folder, struct worker_name name, int flags) {
  return openat(folder, file_name(name, RECORD).text, flags | O_CLOEXEC, S_IRUSR | S_IWUSR);
}

static struct worker_record read_record(int folder, struct worker_name name) {
  struct worker_record record;
  int file = registry_open_record(folder, name, O_RDONLY);
  if (file < 0 || read(file, &record, sizeof record) != sizeof record)
    record = (struct worker_record){};
  if (file >= 0)
    close(file);
  return record;
}

static int warmest_first(const void* a, const void* b) {
  int64_t first = ((const struct worker*)a)->record.processor_nanos, second = ((const struct worker*)b)->record.processor_nanos;
  return (first < second) - (first > second);
}

static int is_socket(const struct dirent* entry) { return strcmp(strrchr(entry->d_name, '.') ?: "", "." SOCKET) == 0; }

int registry_list(int folder, struct worker** workers) {
  struct dirent** entries = nullptr;
  int found = scandirat(folder, ".", &entries, is_socket, nullptr), count = 0;
  *workers = found > 0 ? calloc((size_t)found, sizeof **workers) : nullptr;
  for (int i = 0; i < found; i++) {
    struct worker_name name;
    if (*workers && sscanf(entries[i]->d_name, "%" SCNx64 "-%" SCNx64, &name.identity, &name.serial) == 2)
      (*workers)[count++] = (struct worker){name, read_record(folder, name)};
    free(entries[i]);
  }
  free(entries);
  if (count > 1)
    qsort(*workers, (size_t)count, sizeof **workers, warmest_first);
  return count;
}

int registry_lease(int folder, struct worker_name name, int flags) {
  int record = registry_open_record(folder, name, flags);
  if (record < 0 || flock(record, LOCK_EX | LOCK_NB) == 0)
    return record;
  close(record);
  return -1;
}

/* It goes through the open folder, whose own path may be too long for an address. */
struct sockaddr_un registry_address(int folder, struct worker_name name) {
  struct sockaddr_un address = {.sun_family = AF_UNIX};
  snprintf(address.sun_path, sizeof address.sun_path, "/proc/self/fd/%d/%s", folder, file_name(name, SOCKET).text);
  return address;
}

/* A socket refuses also between its binding and its listening, but its maker holds the lease then. */
static void remove_unless_starting(int folder, struct worker_name name) {
  int lease = registry_lease(folder, name, O_RDONLY | O_CREAT);
  if (lease >= 0) {
    registry_remove(folder, name);
    close(lease);
  }
}

int registry_connect(int folder, struct worker_name name) {
  struct sockaddr_un address = registry_address(folder, name);
  int connection = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
  if (connection < 0)
    return -1;
  if (connect(connection, (struct sockaddr*)&address, sizeof address) == 0 && fcntl(connection, F_SETFL, 0) == 0)
    return connection;
  if (errno == ECONNREFUSED)
    remove_unless_starting(folder, name);
  close(connection);
  return -1;
}

void registry_remove(int folder, struct worker_name name) {
  unlinkat(folder, file_name(name, SOCKET).text, 0);
  unlinkat(folder, file_name(name, RECORD).text, 0);
}
