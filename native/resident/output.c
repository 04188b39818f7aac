/* BART never asks whether what it printed was written. */
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdio_ext.h>
#include <unistd.h>

#include "bartj.h"

/* Takes a command's status, and returns it or that of its lost output. A pipe that nobody reads needs no message. */
BARTJ_API int64_t bartj_flush_output(int64_t status) {
  if (fflush(stdout) == 0 && !ferror(stdout))
    return status;
  __fpurge(stdout);
  clearerr(stdout);
  struct pollfd output = {STDOUT_FILENO, POLLOUT, 0};
  if (poll(&output, 1, 0) > 0 && (output.revents & POLLERR))
    return status ?: 128 + SIGPIPE;
  fputs("bartj: cannot write to standard output; is the disk full?\n", stderr);
  return status ?: 1;
}
