#include "identity.h"

#include <fcntl.h>
#include <fnmatch.h>
#include <limits.h>
#include <linux/capability.h>
#include <linux/keyctl.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/utsname.h>
#include <unistd.h>

#include "launch.h"

/* What the JVM, the loader, bartj or a numerical library reads only once. */
static const char* LOAD_TIME[] = {"BARTJ_*",   "OMP_*",   "GOMP_*",         "KMP_*",          "MKL*",          "OPENBLAS_*",
                                  "GOTO_*",    "BLIS_*",  "FLEXIBLAS*",     "CUDA_*",         "LD_*",          "MALLOC_*",
                                  "*JAVA_*OPTIONS", "TZ", "GLIBC_TUNABLES", "XDG_CACHE_HOME", "CONDA_PREFIX", "HOME",
                                  nullptr};

/* The settings that a worker reads for each command. */
static const char* PER_COMMAND[] = {"BARTJ_EXPLAIN",     "BARTJ_FAST_PATHS", "BARTJ_MEMORY_LIMIT", "BARTJ_NUFFT",
                                    "BARTJ_NUM_THREADS", "BARTJ_RESIDENT",   nullptr};

/* Paths, or lists of them. */
static const char* PATHS[] = {"BARTJ_CACHE",           "BARTJ_CUDA_CORE",         "BARTJ_JAVA_HOME", "BARTJ_LIBRARY_PATH",
                              "BARTJ_FINUFFT_LIBRARY", "BARTJ_CUFINUFFT_LIBRARY", "LD_LIBRARY_PATH", "MKLROOT",
                              nullptr};

/* Paths if they have a slash or a dot, and otherwise names. */
static const char* NAMES_OR_PATHS[] = {"BARTJ_BLAS_LIBRARY", "BARTJ_FFT_LIBRARY", nullptr};

/* FNV-1a. Only this user's own processes could make two of them collide. */
static const uint64_t EMPTY = 0xcbf29ce484222325;

static uint64_t mix(uint64_t hash, const void* data, size_t bytes) {
  for (size_t i = 0; i < bytes; i++)
    hash = (hash ^ ((const unsigned char*)data)[i]) * 0x100000001b3;
  return hash;
}

static uint64_t mix_number(uint64_t hash, long number) { return mix(hash, &number, sizeof number); }
static uint64_t mix_text(uint64_t hash, const char* words) { return mix(hash, words, strlen(words) + 1); }

static uint64_t mix_contents(uint64_t hash, const char* path) {
  char contents[4096];
  int file = open(path, O_RDONLY | O_CLOEXEC);
  for (ssize_t count; file >= 0 && (count = read(file, contents, sizeof contents)) > 0;)
    hash = mix(hash, contents, (size_t)count);
  close(file);
  return hash;
}

static uint64_t mix_file(uint64_t hash, const char* path, bool with_version) {
  struct stat file = {};
  stat(path, &file);
  hash = mix_number(mix_number(hash, (long)file.st_dev), (long)file.st_ino);
  return with_version ? mix(hash, &file.st_mtim, sizeof file.st_mtim) : hash;
}

static uint64_t mix_rights(uint64_t hash) {
  hash = mix_number(mix_number(mix_number(mix_number(hash, getuid()), geteuid()), getgid()), getegid());
  int count = getgroups(0, nullptr);
  gid_t groups[count + 1];
  hash = mix(hash, groups, (size_t)getgroups(count, groups) * sizeof *groups);
  struct __user_cap_data_struct capabilities[_LINUX_CAPABILITY_U32S_3] = {};
  syscall(SYS_capget, &(struct __user_cap_header_struct){_LINUX_CAPABILITY_VERSION_3, 0}, capabilities);
  hash = mix(hash, capabilities, sizeof capabilities);
  /* Network and encrypted file systems keep a login's keys there. */
  hash = mix_number(hash, syscall(SYS_keyctl, KEYCTL_GET_KEYRING_ID, KEY_SPEC_SESSION_KEYRING, 0));
  /* A sandbox sets this flag. Its rules cannot be read, so it shares only within its session. */
  hash = mix_number(hash, prctl(PR_GET_NO_NEW_PRIVS, 0, 0, 0, 0) == 1 ? getsid(0) : -1);
  return mix_contents(hash, "/proc/self/attr/current");
}

static uint64_t mix_place(uint64_t hash) {
  struct utsname host;
  uname(&host);
  hash = mix_file(mix_text(hash, host.nodename), "/", false);
  int namespaces = open("/proc/self/ns", O_PATH | O_CLOEXEC);
  for (const char** kind = (const char*[]){"cgroup", "ipc", "mnt", "net", "pid", "time", "user", "uts", nullptr}; *kind; kind++) {
    char name[64] = "";
    if (readlinkat(namespaces, *kind, name, sizeof name - 1) > 0)
      hash = mix_text(hash, name);
  }
  close(namespaces);
  return hash;
}

static uint64_t mix_share(uint64_t hash) {
  enum { MOST_PROCESSORS = 8192, MOST_NODES = 1024, IOPRIO_WHO_PROCESS = 1 };
  struct {
    cpu_set_t processors[MOST_PROCESSORS / CPU_SETSIZE];
    unsigned long nodes[MOST_NODES / LONG_WIDTH];
    long memory_policy;
    struct rlimit limits[RLIM_NLIMITS];
  } share = {};
  sched_getaffinity(0, sizeof share.processors, share.processors);
  syscall(SYS_get_mempolicy, &share.memory_policy, share.nodes, MOST_NODES, nullptr, 0);
  for (int kind = 0; kind < RLIM_NLIMITS; kind++)
    getrlimit(kind, &share.limits[kind]);
  hash = mix_number(mix_number(hash, getpriority(PRIO_PROCESS, 0)), sched_getscheduler(0));
  hash = mix_number(hash, syscall(SYS_ioprio_get, IOPRIO_WHO_PROCESS, 0));
  return mix_contents(mix(hash, &share, sizeof share), "/proc/self/cgroup");
}

static bool matches(const char* name, const char** patterns) {
  while (*patterns && fnmatch(*patterns, name, 0) != 0)
    patterns++;
  return *patterns;
}

static void make_absolute(const char* name, bool may_be_name) {
  const char* given = getenv(name);
  if (!given || (may_be_name && !strpbrk(given, "/.")))
    return;
  char *rest = text("%s", given), *result = "";
  for (char* path; (path = strsep(&rest, fnmatch("*_PATH", name, 0) == 0 ? ":" : ""));) {
    char* folder = *path && *path != '/' ? getcwd(nullptr, 0) : nullptr;
    result = text("%s%s%s%s%s", result, folder ?: "", folder ? "/" : "", path, rest ? ":" : "");
  }
  setenv(name, result, true);
}

/* A sum, because the order of the variables means nothing. */
static uint64_t hash_settings(void) {
  for (const char** name = PATHS; *name; name++)
    make_absolute(*name, false);
  for (const char** name = NAMES_OR_PATHS; *name; name++)
    make_absolute(*name, true);
  uint64_t sum = 0;
  for (char** variable = environ; *variable; variable++) {
    char* name = text("%.*s", (int)strcspn(*variable, "="), *variable);
    if (matches(name, LOAD_TIME) && !matches(name, PER_COMMAND)) {
      uint64_t hash = mix_text(EMPTY, *variable);
      sum += mix(hash, &hash, sizeof hash);
    }
  }
  return sum;
}

uint64_t identity_of_caller(void) {
  uint64_t hash = mix_share(mix_place(mix_rights(hash_settings())));
  hash = mix_file(mix_text(hash, launch_jar()), launch_jar(), true);
  return mix_file(hash, text("%s/bin/java", launch_java_home()), true);
}
