/*
 * The resident worker's side of the socket, for the Java class WorkerSocket. One thread calls it. Every value is an
 * int64_t, because each new signature costs a starting JVM milliseconds.
 */
#ifndef RESIDENT_H
#define RESIDENT_H

#include "bartj.h"

/* Takes over the socket that the client made, under the name that it gave. Returns 0 if it cannot. */
BARTJ_API int64_t bartj_resident_begin(int64_t identity, int64_t serial);

/* Texts that end in a zero byte each, and last until the command is finished. */
struct bartj_call {
  struct {
    const char* start;
    uint64_t bytes;
  } words, variables, folder;
};

/*
 * Waits for a command, and takes on its caller's state. Returns the address of a bartj_call, 0 if none came in time, or
 * -1 if the worker is to end. From then until the command is finished, the client's end terminates this process.
 */
BARTJ_API int64_t bartj_resident_await(int64_t millis);

/* Lets go of all that is the caller's, and sends the status. With `last`, no later client finds this worker. */
BARTJ_API int64_t bartj_resident_finish(int64_t status, int64_t last);

/* Gives freed memory back. Returns nonzero if the worker should end: enough others stay, or it holds too much. */
BARTJ_API int64_t bartj_resident_rest(void);

/* Makes sure that no later client finds this worker. */
BARTJ_API int64_t bartj_resident_withdraw(void);

/* Writes the process id and the count of commands of up to `most` of this user's workers. Returns how many. */
BARTJ_API int64_t bartj_resident_list(int64_t pairs, int64_t most);

#endif
