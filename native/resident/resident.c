#include "resident.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <malloc.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/epoll.h>
#include <sys/socket.h>
#include <time.h>
#include <unistd.h>

#include "caller.h"
#include "protocol.h"
#include "registry.h"

enum {
  /* Enough for the stages of a usual pipe. */
  MOST_IDLE_ALIKE = 3,
  MOST_IDLE = 6,
  MOST_IDLE_BYTES = 380'000'000,
  /* How long the JVM may take to delete unfinished outputs and to end. */
  GRACE_SECONDS = 3,
};

static struct worker self;
static int record_file;
static int hang_ups;
static int connection = -1;
static char* words;

/* The watcher keeps this once it has decided to end the worker, so that it cannot end the next caller's command. */
static pthread_mutex_t watching = PTHREAD_MUTEX_INITIALIZER;
static int watched = -1;

static int64_t nanos(clockid_t clock) {
  struct timespec time;
  clock_gettime(clock, &time);
  return time.tv_sec * 1'000'000'000 + time.tv_nsec;
}

static bool publish_record(void) {
  self.record.processor_nanos = nanos(CLOCK_PROCESS_CPUTIME_ID);
  self.record.last_used_nanos = nanos(CLOCK_BOOTTIME);
  return pwrite(record_file, &self.record, sizeof self.record, 0) == sizeof self.record;
}

int64_t bartj_resident_withdraw(void) {
  registry_remove(WORKER_FOLDER, self.name);
  return 0;
}

static bool has_hung_up(int client) { return TEMP_FAILURE_RETRY(poll(&(struct pollfd){client, POLLRDHUP, 0}, 1, 0)) > 0; }

static void await_hang_up(void) {
  while (true) {
    epoll_wait(hang_ups, &(struct epoll_event){}, 1, -1);
    pthread_mutex_lock(&watching);
    if (has_hung_up(watched))
      return;
    pthread_mutex_unlock(&watching);
  }
}

static void watch(int client) {
  pthread_mutex_lock(&watching);
  watched = client;
  pthread_mutex_unlock(&watching);
}

/* Ends the command as a signal ends a process of its own, wherever it waits, and with any script that it started. */
static void* end_with_client(void*) {
  pthread_setname_np(pthread_self(), "bartj-watcher");
  await_hang_up();
  bartj_resident_withdraw();
  kill(0, SIGTERM);
  for (unsigned left = GRACE_SECONDS; left > 0;)
    left = sleep(left);
  kill(0, SIGKILL);
  return nullptr;
}

int64_t bartj_resident_begin(int64_t identity, int64_t serial) {
  self = (struct worker){{(uint64_t)identity, (uint64_t)serial}, {.pid = getpid()}};
  record_file = registry_open_record(WORKER_FOLDER, self.name, O_WRONLY);
  hang_ups = epoll_create1(EPOLL_CLOEXEC);
  pthread_t watcher;
  /* Listening again makes this process the peer that clients see. */
  return listen(LISTENER, SOMAXCONN) == 0 && fcntl(LISTENER, F_SETFD, FD_CLOEXEC) == 0 &&
         fcntl(WORKER_FOLDER, F_SETFD, FD_CLOEXEC) == 0 && hang_ups >= 0 && publish_record() && caller_prepare() &&
         pthread_create(&watcher, nullptr, end_with_client, nullptr) == 0;
}

static char* receive_texts(size_t bytes) {
  char* texts = calloc(bytes + 1, 1);
  if (texts && receive_all(connection, texts, bytes))
    return texts;
  free(texts);
  return nullptr;
}

/* A client that is suspended suspends its worker. If it is then killed, the kernel lets the worker go on, to its end. */
static bool watch_client(void) {
  fcntl(connection, F_SETOWN, -getpgrp());
  fcntl(connection, F_SETSIG, SIGCONT);
  fcntl(connection, F_SETFL, O_ASYNC);
  watch(connection);
  return !has_hung_up(connection) && epoll_ctl(hang_ups, EPOLL_CTL_ADD, connection, &(struct epoll_event){.events = EPOLLRDHUP}) == 0;
}

static void release_client(void) {
  epoll_ctl(hang_ups, EPOLL_CTL_DEL, connection, nullptr);
  watch(-1);
  caller_leave();
  free(words);
  words = nullptr;
}

static struct bartj_call* begin_call(const struct request* request, const int* descriptors, int count) {
  bool welcome = request->kind == RUN && request->identity == self.name.identity && count > 0 &&
                 count == request->descriptor_count + 1;
  words = welcome ? receive_texts(request->word_bytes) : nullptr;
  char* variables = words ? receive_texts(request->variable_bytes) : nullptr;
  if (!variables) {
    while (count > 0)
      close(descriptors[--count]);
    return nullptr;
  }
  if (!caller_enter(request, descriptors, variables) || !watch_client() ||
      !send_all(connection, &(int32_t){getpgrp()}, sizeof(int32_t)))
    return nullptr;
  static char folder[PATH_MAX];
  if (!getcwd(folder, sizeof folder))
    strcpy(folder, "/proc/self/cwd");
  static struct bartj_call call;
  call = (struct bartj_call){{words, request->word_bytes}, {caller_variables(), request->variable_bytes}, {folder, strlen(folder) + 1}};
  return &call;
}

int64_t bartj_resident_await(int64_t millis) {
  int64_t deadline = nanos(CLOCK_BOOTTIME) / 1'000'000 + millis;
  for (int64_t left = millis; left >= 0; left = deadline - nanos(CLOCK_BOOTTIME) / 1'000'000) {
    int ready = poll(&(struct pollfd){LISTENER, POLLIN, 0}, 1, (int)left);
    if (ready == 0)
      break;
    connection = ready > 0 ? accept4(LISTENER, nullptr, nullptr, SOCK_CLOEXEC) : -1;
    if (connection < 0) {
      if (errno == EINTR || errno == ECONNABORTED)
        continue;
      return -1;
    }
    if (peer_of_this_user(connection) >= 0) {
      struct request request;
      int descriptors[MOST_DESCRIPTORS + 1];
      int count = receive_request(connection, &request, descriptors);
      /* The connection stays open, so that the client sees the process end. */
      if (request.kind == STOP)
        return -1;
      struct bartj_call* call = begin_call(&request, descriptors, count);
      if (call)
        return (int64_t)call;
      release_client();
    }
    close(connection);
  }
  return 0;
}

int64_t bartj_resident_finish(int64_t status, int64_t last) {
  release_client();
  self.record.commands++;
  publish_record();
  if (last)
    bartj_resident_withdraw();
  send_all(connection, &(int32_t){(int32_t)status}, sizeof(int32_t));
  return close(connection);
}

static int list_living(int folder, struct worker** workers) {
  int found = registry_list(folder, workers), count = 0;
  for (int i = 0; i < found; i++) {
    int probe = registry_connect(folder, (*workers)[i].name);
    if (probe >= 0 || errno == EAGAIN)
      (*workers)[count++] = (*workers)[i];
    if (probe >= 0)
      close(probe);
  }
  return count;
}

/* One that is no longer listed is spare too: its folder was cleaned, and nobody can reach it. */
static bool is_spare(void) {
  struct worker* workers;
  int count = list_living(WORKER_FOLDER, &workers), warmer = 0, used_later = 0;
  bool listed = false;
  for (struct worker* other = workers; other < workers + count; other++) {
    listed |= other->name.serial == self.name.serial;
    bool alike = other->name.identity == self.name.identity;
    warmer += alike && other->record.processor_nanos > self.record.processor_nanos;
    used_later += !alike && other->record.last_used_nanos > self.record.last_used_nanos;
  }
  free(workers);
  return !listed || warmer >= MOST_IDLE_ALIKE || warmer + used_later >= MOST_IDLE;
}

static long resident_bytes(void) {
  long pages = 0;
  FILE* sizes = fopen("/proc/self/statm", "re");
  if (sizes) {
    if (fscanf(sizes, "%*d %ld", &pages) != 1)
      pages = 0;
    fclose(sizes);
  }
  return pages * getpagesize();
}

/* A GPU's context holds memory on the device, and can keep other programs off it. */
static bool has_opened_gpu(void) { return dlopen("libcuda.so.1", RTLD_LAZY | RTLD_NOLOAD); }

int64_t bartj_resident_rest(void) {
  malloc_trim(0);
  return resident_bytes() > MOST_IDLE_BYTES || has_opened_gpu() || is_spare();
}

int64_t bartj_resident_list(int64_t pairs, int64_t most) {
  int folder = registry_open();
  if (folder < 0)
    return 0;
  struct worker* workers;
  int64_t count = list_living(folder, &workers), written = 0;
  for (struct worker* worker = workers; worker < workers + count && written < most; worker++) {
    if (worker->record.pid > 0) {
      ((int64_t*)pairs)[2 * written] = worker->record.pid;
      ((int64_t*)pairs)[2 * written++ + 1] = worker->record.commands;
    }
  }
  free(workers);
  close(folder);
  return written;
}
