#include "faults.h"

#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <ucontext.h>

#include "frames.h"

enum { SIGNAL_STACK_BYTES = 128 << 10 };

static struct fault {
  int signal;
  const char* cause;
  struct sigaction previous;
} faults[] = {
    {.signal = SIGSEGV, .cause = "used an invalid address"},
    {.signal = SIGBUS, .cause = "could not reach a mapped file (is the disk full?)"},
    {.signal = SIGFPE, .cause = "divided an integer by zero"},
    {.signal = SIGILL, .cause = "reached a case that it does not handle"},
};

enum { FAULT_COUNT = sizeof faults / sizeof *faults };

/* Marks BART's threads. On any other, the first use of thread-local storage could allocate inside the handler. */
static pthread_key_t signal_stack;

static void free_signal_stack(void* stack) {
  sigaltstack(&(stack_t){.ss_flags = SS_DISABLE}, nullptr);
  free(stack);
}

[[gnu::constructor]] static void create_key(void) { pthread_key_create(&signal_stack, free_signal_stack); }

void faults_adopt_thread(void) {
  if (pthread_getspecific(signal_stack))
    return;
  void* stack = malloc(SIGNAL_STACK_BYTES);
  if (!stack)
    return;
  sigaltstack(&(stack_t){.ss_sp = stack, .ss_size = SIGNAL_STACK_BYTES}, nullptr);
  pthread_setspecific(signal_stack, stack);
}

static void handle(int signal, siginfo_t* info, void* context) {
  struct fault* fault = faults;
  while (fault->signal != signal)
    fault++;
  bool raised_by_processor = info->si_code > 0;
  if (raised_by_processor && pthread_getspecific(signal_stack) && frame_command()) {
    pthread_sigmask(SIG_SETMASK, &((ucontext_t*)context)->uc_sigmask, nullptr);
    frame_fail(BARTJ_CRASHED, 128 + signal, "BART %s and was stopped. Check the shapes and the options.", fault->cause);
  }
  if (fault->previous.sa_flags & SA_SIGINFO) {
    fault->previous.sa_sigaction(signal, info, context);
  } else {
    sigaction(signal, &fault->previous, nullptr);
    raise(signal);
  }
}

void faults_begin(void) {
  faults_adopt_thread();
  for (struct fault* fault = faults; fault < faults + FAULT_COUNT; fault++) {
    struct sigaction action;
    sigaction(fault->signal, nullptr, &action);
    if (action.sa_sigaction == handle)
      continue;
    fault->previous = action;
    action.sa_sigaction = handle;
    action.sa_flags |= SA_SIGINFO | SA_ONSTACK;
    sigaction(fault->signal, &action, nullptr);
  }
}

void faults_end(void) {
  for (struct fault* fault = faults; fault < faults + FAULT_COUNT; fault++) {
    struct sigaction action;
    sigaction(fault->signal, nullptr, &action);
    if (action.sa_sigaction == handle)
      sigaction(fault->signal, &fault->previous, nullptr);
  }
  /* This thread goes back to Java, whose handlers expect its own stack. */
  free_signal_stack(pthread_getspecific(signal_stack));
  pthread_setspecific(signal_stack, nullptr);
}
