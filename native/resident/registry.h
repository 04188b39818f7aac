/*
 * The folder in which a user's workers are found. Each has a socket, and beside it a record, which a client keeps
 * locked while it uses the worker.
 */
#ifndef REGISTRY_H
#define REGISTRY_H

#include <stdint.h>
#include <sys/un.h>

struct worker_name {
  /* The same for all callers that may share a worker. */
  uint64_t identity;
  uint64_t serial;
};

struct worker_record {
  int64_t pid;
  int64_t commands;
  /* The measure of its warmth. */
  int64_t processor_nanos;
  int64_t last_used_nanos;
};

struct worker {
  struct worker_name name;
  struct worker_record record;
};

/* Opens it, in the first place that is local and writable. Returns -1 if there is none, or if it is not private. */
int registry_open(void);

/* Returns how many workers there are, and an array of them to free, with the warmest first. */
int registry_list(int folder, struct worker** workers);

int registry_open_record(int folder, struct worker_name name, int flags);

/* Returns the locked record, or -1 if the worker is in use or gone. */
int registry_lease(int folder, struct worker_name name, int flags);

struct sockaddr_un registry_address(int folder, struct worker_name name);

/* Returns a connection, or -1. It never waits, and removes what a worker that has died left behind. */
int registry_connect(int folder, struct worker_name name);

void registry_remove(int folder, struct worker_name name);

#endif
