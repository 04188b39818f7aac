#include "workers.h"

#include <dirent.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "identity.h"
#include "launch.h"
#include "relay.h"
#include "resident/protocol.h"
#include "resident/registry.h"

enum { STOP_WAIT_MILLIS = 10'000 };

static struct request request = {.kind = RUN};

/* Calls the function for each descriptor that is open. */
static bool visit_descriptors(void (*visit)(int)) {
  DIR* open_ones = opendir("/proc/self/fd");
  if (!open_ones)
    return false;
  for (struct dirent* entry; (entry = readdir(open_ones));)
    if (entry->d_name[0] != '.' && atoi(entry->d_name) != dirfd(open_ones))
      visit(atoi(entry->d_name));
  return closedir(open_ones) == 0;
}

static bool some_left_out;

static void note(int number) {
  if (number < CALLER_DESCRIPTORS && request.descriptor_count < MOST_DESCRIPTORS)
    request.descriptors[request.descriptor_count++] = number;
  else
    some_left_out = true;
}

static void close_on_exec(int number) { fcntl(number, F_SETFD, FD_CLOEXEC); }

static bool names_descriptor(char** words) {
  while (*words && !strstr(*words, "/fd/"))
    words++;
  return *words;
}

static char* pack(char** texts, uint32_t* bytes) {
  for (char** next = texts; *next; next++)
    *bytes += (uint32_t)strlen(*next) + 1;
  char *packed = malloc(*bytes + 1), *end = packed;
  if (!packed)
    fail(1, "out of memory");
  while (*texts)
    end = stpcpy(end, *texts++) + 1;
  return packed;
}

struct command {
  char *words, *variables;
  int descriptors[MOST_DESCRIPTORS + 1];
};

/* Returns, with the connection closed, only if the worker did not take the command. */
static void offer(int connection, const struct command* command) {
  int worker = peer_of_this_user(connection);
  /* A client that was killed while suspended may have left it so. */
  if (worker > 0)
    kill(worker, SIGCONT);
  if (worker >= 0 && send_request(connection, &request, command->descriptors, request.descriptor_count + 1) &&
      send_all(connection, command->words, request.word_bytes) && send_all(connection, command->variables, request.variable_bytes))
    relay_until_done(connection);
  close(connection);
}

static void offer_to_idle(int folder, const struct command* command) {
  struct worker* workers;
  int count = registry_list(folder, &workers);
  for (struct worker* worker = workers; worker < workers + count; worker++) {
    int lease = worker->name.identity == request.identity ? registry_lease(folder, worker->name, O_RDONLY) : -1;
    if (lease < 0)
      continue;
    int connection = registry_connect(folder, worker->name);
    if (connection >= 0)
      offer(connection, command);
    else
      registry_remove(folder, worker->name);
    close(lease);
  }
}

/* The worker keeps nothing of the caller's: no descriptor, folder, terminal or way of treating signals. */
[[noreturn]] static void become_worker(int folder, int listener, struct worker_name name) {
  visit_descriptors(close_on_exec);
  listener = fcntl(listener, F_DUPFD_CLOEXEC, WORKER_FOLDER + 1);
  folder = fcntl(folder, F_DUPFD_CLOEXEC, WORKER_FOLDER + 1);
  int nothing = fcntl(open("/dev/null", O_RDWR | O_CLOEXEC), F_DUPFD_CLOEXEC, WORKER_FOLDER + 1);
  bool ready = dup2(listener, LISTENER) >= 0 && dup2(folder, WORKER_FOLDER) >= 0 && chdir("/") == 0;
  for (int number = 0; number < CALLER_DESCRIPTORS; number++)
    ready &= dup2(nothing, number) >= 0;
  if (!ready)
    _exit(1);
  sigset_t none;
  sigemptyset(&none);
  sigprocmask(SIG_SETMASK, &none, nullptr);
  for (int number = 1; number < NSIG; number++)
    signal(number, SIG_DFL);
  launch_worker(name);
}

/* The worker is a grandchild in a session of its own, so that nobody waits for it and no terminal signals it. */
static void spawn(int folder, int listener, struct worker_name name) {
  pid_t child = fork();
  if (child == 0) {
    if (setsid() >= 0 && fork() == 0)
      become_worker(folder, listener, name);
    _exit(0);
  }
  if (child > 0)
    waitpid(child, nullptr, 0);
}

/* The socket is made here, so the command waits in it while the JVM starts, and learns at once if that fails. */
static void offer_to_new(int folder, const struct command* command) {
  struct worker_name name = {.identity = request.identity};
  if (getrandom(&name.serial, sizeof name.serial, GRND_NONBLOCK) != sizeof name.serial)
    return;
  int lease = registry_lease(folder, name, O_RDONLY | O_CREAT | O_EXCL);
  int listener = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
  struct sockaddr_un address = registry_address(folder, name);
  bool listens = lease >= 0 && bind(listener, (struct sockaddr*)&address, sizeof address) == 0 && listen(listener, SOMAXCONN) == 0;
  int connection = listens ? registry_connect(folder, name) : -1;
  if (connection >= 0)
    spawn(folder, listener, name);
  close(listener);
  if (connection >= 0)
    offer(connection, command);
  /* One that lives, but could not take this command, ends when it finds itself unlisted. */
  registry_remove(folder, name);
}

/* Such a limit would count the time of earlier commands too. */
static bool has_time_limit(void) {
  struct rlimit seconds;
  return getrlimit(RLIMIT_CPU, &seconds) != 0 || seconds.rlim_cur != RLIM_INFINITY;
}

void workers_run(char** words) {
  if (has_time_limit() || !visit_descriptors(note) || (some_left_out && names_descriptor(words)))
    return;
  request.identity = identity_of_caller();
  struct command command = {pack(words, &request.word_bytes), pack(environ, &request.variable_bytes), {}};
  memcpy(command.descriptors, request.descriptors, sizeof request.descriptors);
  int here = command.descriptors[request.descriptor_count] = open(".", O_PATH | O_CLOEXEC);
  request.umask = (int32_t)umask(S_IRWXG | S_IRWXO);
  int folder = here >= 0 ? registry_open() : -1;
  if (folder >= 0) {
    offer_to_idle(folder, &command);
    offer_to_new(folder, &command);
  }
  umask((mode_t)request.umask);
}

void workers_stop(void) {
  struct worker* workers = nullptr;
  int folder = registry_open(), count = folder >= 0 ? registry_list(folder, &workers) : 0;
  int idle[count + 1], idle_count = 0;
  for (struct worker* worker = workers; worker < workers + count; worker++) {
    int lease = registry_lease(folder, worker->name, O_RDONLY);
    int connection = registry_connect(folder, worker->name);
    registry_remove(folder, worker->name);
    bool told = connection >= 0 && peer_of_this_user(connection) >= 0 &&
                send_request(connection, &(struct request){.kind = STOP}, nullptr, 0);
    if (told && lease >= 0)
      idle[idle_count++] = connection;
    else
      close(connection);
    close(lease);
  }
  while (idle_count > 0)
    if (poll(&(struct pollfd){idle[--idle_count], POLLIN, 0}, 1, STOP_WAIT_MILLIS) == 0)
      fail(1, "a worker does not answer; it ends when it can");
}
