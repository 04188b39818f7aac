#include "frames.h"

#include <locale.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_LOCKS = 32 };

static thread_local struct {
  struct frame* frame;
  long serial;
  long trampolines;
  int locks;
  struct held_lock {
    void (*unlock)(void*);
    void* lock;
  } held[MAX_LOCKS];
} self;

/* The JVM adopts the user's locale, in which BART would not read "0.5" as a number. */
static locale_t c_locale;

[[gnu::constructor]] static void create_locale(void) { c_locale = newlocale(LC_ALL_MASK, "C", (locale_t)0); }

struct frame* frame_current(void) { return self.frame; }

struct run* frame_command(void) {
  struct frame* frame = self.frame;
  return frame && frame->run->is_command ? frame->run : nullptr;
}

/* GCC keeps the trampolines of nested functions on a stack of its own, which longjmp does not pop. */
void __real___gcc_nested_func_ptr_created(void* chain, void* function, void* destination);
void __real___gcc_nested_func_ptr_deleted(void);

void __wrap___gcc_nested_func_ptr_created(void* chain, void* function, void* destination) {
  __real___gcc_nested_func_ptr_created(chain, function, destination);
  self.trampolines++;
}

void __wrap___gcc_nested_func_ptr_deleted(void) {
  self.trampolines--;
  __real___gcc_nested_func_ptr_deleted();
}

static bool try_body(struct frame* frame, void (*body)(void*), void* argument) {
  if (setjmp(frame->target))
    return false;
  body(argument);
  return true;
}

/* BART's own thread-local variables, which the build exposes. They may point into the heap of an earlier command. */
extern thread_local void* iofiles;
extern thread_local int delayed_nested_level;

static void forget_earlier_command(const struct run* run) {
  if (self.serial == run->serial)
    return;
  self.serial = run->serial;
  iofiles = nullptr;
  delayed_nested_level = 0;
}

bool frame_run(struct frame* frame, void (*body)(void*), void* argument) {
  if (frame->run->is_command)
    forget_earlier_command(frame->run);
  frame->outer = self.frame;
  frame->locks = self.locks;
  frame->trampolines = self.trampolines;
  locale_t locale = uselocale(c_locale);
  self.frame = frame;
  bool completed = try_body(frame, body, argument);
  self.frame = frame->outer;
  while (self.locks > frame->locks) {
    struct held_lock held = self.held[--self.locks];
    held.unlock(held.lock);
  }
  while (self.trampolines > frame->trampolines)
    __wrap___gcc_nested_func_ptr_deleted();
  uselocale(locale);
  return completed;
}

void frame_unwind(void) { longjmp(self.frame->target, 1); }

void frame_fail(enum bartj_outcome outcome, int status, const char* format, ...) {
  if (!self.frame) {
    fputs("bartj: BART failed in a call that was not guarded\n", stderr);
    abort();
  }
  struct run* run = self.frame->run;
  if (!atomic_exchange(&run->failed, true)) {
    run->outcome = outcome;
    run->status = status;
    size_t used = strlen(run->message);
    va_list arguments;
    va_start(arguments);
    vsnprintf(run->message + used, sizeof run->message - used, format, arguments);
    va_end(arguments);
  }
  frame_unwind();
}

void frame_check(void) {
  struct run* run = self.frame->run;
  if (atomic_load_explicit(&run->failed, memory_order_relaxed))
    frame_unwind();
  if (run->job && __atomic_load_n(&run->job->cancelled, __ATOMIC_RELAXED))
    frame_fail(BARTJ_CANCELLED, 130, "The command was cancelled.");
}

void frame_hold(void (*unlock)(void*), void* lock) {
  if (self.locks < MAX_LOCKS)
    self.held[self.locks++] = (struct held_lock){unlock, lock};
}

void frame_drop(void* lock) {
  for (int i = self.locks - 1; i >= 0; i--) {
    if (self.held[i].lock == lock) {
      for (self.locks--; i < self.locks; i++)
        self.held[i] = self.held[i + 1];
      return;
    }
  }
}
