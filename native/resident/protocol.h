/* What the client and a resident worker say to each other. Both are of one build. */
#ifndef PROTOCOL_H
#define PROTOCOL_H

#include <stddef.h>
#include <stdint.h>

enum {
  /* A worker keeps the descriptors below this for its callers, so that /dev/fd/N means what it does to them. */
  CALLER_DESCRIPTORS = 256,
  /* What a worker inherits: its socket, and the folder that holds it. */
  LISTENER = CALLER_DESCRIPTORS,
  WORKER_FOLDER,
  /* Linux passes at most 253 in one message. */
  MOST_DESCRIPTORS = 250,
};

enum request_kind { RUN = 1, STOP };

/*
 * It comes with the caller's descriptors and then its working folder, and is followed by the words and the variables,
 * each ending in a zero byte. The kind stays first in every build, so that any can stop any other's workers.
 */
struct request {
  int32_t kind;
  int32_t umask;
  uint64_t identity;
  uint32_t word_bytes;
  uint32_t variable_bytes;
  int32_t descriptor_count;
  int32_t descriptors[MOST_DESCRIPTORS];
};

/*
 * A worker answers RUN with two int32_t: its process group before the command starts, and the status after it. So a
 * command whose connection ends before the first has not run, and may go elsewhere.
 */

/* Both are false if the connection ends first. */
bool send_all(int connection, const void* data, size_t bytes);
bool receive_all(int connection, void* data, size_t bytes);

bool send_request(int connection, const struct request* request, const int* descriptors, int count);

/* Returns how many descriptors came, which are to be closed even if the request's kind is left at 0. */
int receive_request(int connection, struct request* request, int descriptors[MOST_DESCRIPTORS + 1]);

/* The process at the other end if it is this user's, which is 0 if it cannot be seen from here. Otherwise -1. */
int peer_of_this_user(int connection);

#endif
