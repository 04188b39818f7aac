#include "caller.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdio_ext.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

/* Holds each number that no caller uses. An unconnected socket can be neither read, written nor opened by name. */
static int placeholder;

static int lent[MOST_DESCRIPTORS];
static int lent_count;

static struct environment {
  char* text;
  size_t bytes;
  char** variables;
} present, former;

static bool hold(int number) { return dup3(placeholder, number, O_CLOEXEC) == number; }

bool caller_prepare(void) {
  placeholder = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
  for (int number = 0; number < CALLER_DESCRIPTORS; number++)
    if (!hold(number))
      return false;
  return true;
}

/* The former environment stays for one more change, since a thread of the JVM may be reading it. */
static bool take_environment(char* text, size_t bytes) {
  if (present.text && bytes == present.bytes && memcmp(text, present.text, bytes) == 0) {
    free(text);
    environ = present.variables;
    return true;
  }
  size_t count = 0;
  for (size_t i = 0; i < bytes; i++)
    count += text[i] == '\0';
  char** variables = calloc(count + 1, sizeof *variables);
  if (!variables) {
    free(text);
    return false;
  }
  for (size_t i = 0, at = 0; i < count; at += strlen(text + at) + 1)
    variables[i++] = text + at;
  environ = variables;
  free(former.text);
  free(former.variables);
  former = present;
  present = (struct environment){text, bytes, variables};
  return true;
}

bool caller_enter(const struct request* request, const int* descriptors, char* variables) {
  int count = request->descriptor_count;
  bool entered = take_environment(variables, request->variable_bytes) && fchdir(descriptors[count]) == 0;
  for (int i = 0; i < count && entered; i++) {
    int number = request->descriptors[i];
    if ((entered = number < CALLER_DESCRIPTORS && dup2(descriptors[i], number) >= 0))
      lent[lent_count++] = number;
  }
  for (int i = 0; i <= count; i++)
    close(descriptors[i]);
  umask((mode_t)request->umask);
  /* The C library decides this once, at the first output. */
  static char buffer[BUFSIZ];
  setvbuf(stdout, buffer, isatty(STDOUT_FILENO) ? _IOLBF : _IOFBF, sizeof buffer);
  return entered;
}

const char* caller_variables(void) { return present.text; }

void caller_leave(void) {
  fflush(stdout);
  __fpurge(stdout);
  clearerr(stdout);
  clearerr(stderr);
  while (lent_count > 0)
    hold(lent[--lent_count]);
  umask(S_IRWXG | S_IRWXO);
  if (chdir("/") != 0)
    abort();
}
