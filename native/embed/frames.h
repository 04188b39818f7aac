/* Catch frames. Each thread that runs BART code has its own, so that an error never jumps to another stack. */
#ifndef EMBED_FRAMES_H
#define EMBED_FRAMES_H

#include <setjmp.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>

#include "bartj.h"

/* One command, or one guarded call, as all of its threads see it. The first failure is the one that counts. */
struct run {
  bool is_command;
  /* Counts commands, from 1. */
  long serial;
  /* Null for a guarded call, and for a command that uses the process's descriptors. */
  struct bartj_job* job;
  atomic_bool failed;
  enum bartj_outcome outcome;
  int status;
  char message[sizeof(struct bartj_error)];
};

struct frame {
  struct run* run;
  /* The enclosing OpenMP region, if any, and this thread's number in the outermost one. */
  struct region* region;
  int worker;

  struct frame* outer;
  int locks;
  long trampolines;
  jmp_buf target;
};

/* This thread's innermost frame, or null. */
struct frame* frame_current(void);

/* The command that this thread works for, or null. */
struct run* frame_command(void);

/* Runs body in a frame whose first three members are set. Returns false if it was unwound. */
bool frame_run(struct frame* frame, void (*body)(void*), void* argument);

/* Leaves the innermost frame, for a failure that is already recorded. */
[[noreturn]] void frame_unwind(void);

/* Records a failure and leaves the innermost frame. The message may be empty if BART has already given one. */
[[noreturn, gnu::format(printf, 3, 4)]] void frame_fail(enum bartj_outcome outcome, int status, const char* format, ...);

/* Leaves the innermost frame if another thread has failed or the caller has cancelled. */
void frame_check(void);

/* Notes a lock that unwinding must release, and forgets it again. */
void frame_hold(void (*unlock)(void*), void* lock);
void frame_drop(void* lock);

#endif
