#include "faults.h"

#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <ucontext.h>

#include "frames.h"
#include "watch.h"

enum {
  SIGNAL_STACK_BYTES = 96 << 10,
  /* The JVM has no use for this signal, and one that arrives after the command is ignored. */
  NUDGE = SIGURG,
};

static struct fault {
  int signal;
  const char* cause;
  struct sigaction previous;
  /* Whether the handler stays between commands. */
  bool kept;
} faults[] = {
    {.signal = SIGSEGV, .cause = "used an invalid address"},
    {.signal = SIGBUS, .cause = "could not reach a mapped file (was it cut short, or is the disk full?)"},
    {.signal = SIGFPE, .cause = "divided an integer by zero"},
    {.signal = SIGILL, .cause = "reached a case that it does not handle"},
    {.signal = NUDGE},
};

enum { FAULT_COUNT = sizeof faults / sizeof *faults };

/* The build gathers BART's compiled code here. */
extern const char bart_text_start[], bart_text_end[];

struct member {
  pthread_t thread;
  struct member* next;
  char signal_stack[SIGNAL_STACK_BYTES];
};

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static struct member* members;

/* Marks BART's threads. On any other, the first use of thread-local storage could allocate inside the handler. */
static pthread_key_t membership;

static void dismiss(void* member) {
  sigaltstack(&(stack_t){.ss_flags = SS_DISABLE}, nullptr);
  pthread_mutex_lock(&mutex);
  for (struct member** link = &members; *link; link = &(*link)->next) {
    if (*link == member) {
      *link = (*link)->next;
      break;
    }
  }
  pthread_mutex_unlock(&mutex);
  free(member);
}

[[gnu::constructor]] static void create_key(void) { pthread_key_create(&membership, dismiss); }

void faults_adopt_thread(void) {
  struct member* member;
  if (pthread_getspecific(membership) || !(member = malloc(sizeof *member)))
    return;
  sigaltstack(&(stack_t){.ss_sp = member->signal_stack, .ss_size = SIGNAL_STACK_BYTES}, nullptr);
  pthread_setspecific(membership, member);
  pthread_mutex_lock(&mutex);
  member->thread = pthread_self();
  member->next = members;
  members = member;
  pthread_mutex_unlock(&mutex);
}

void faults_nudge(void) {
  pthread_mutex_lock(&mutex);
  for (struct member* member = members; member; member = member->next)
    pthread_kill(member->thread, NUDGE);
  pthread_mutex_unlock(&mutex);
}

/* Only BART's own code may be left at any instruction. A library could be holding a lock. */
static bool is_in_bart(const ucontext_t* context) {
  const char* instruction = (const char*)context->uc_mcontext.gregs[REG_RIP];
  return instruction >= bart_text_start && instruction < bart_text_end;
}

static struct fault* fault_of(int signal) {
  struct fault* fault = faults;
  while (fault->signal != signal)
    fault++;
  return fault;
}

static void handle(int signal, siginfo_t* info, void* opaque) {
  ucontext_t* context = opaque;
  struct fault* fault = fault_of(signal);
  bool raised_by_processor = info->si_code > 0;
  if ((signal == SIGBUS || signal == SIGSEGV) && raised_by_processor && watch_repair(signal, info->si_addr))
    return;
  if (pthread_getspecific(membership) && frame_command()) {
    if (signal == NUDGE) {
      if (is_in_bart(context)) {
        pthread_sigmask(SIG_SETMASK, &context->uc_sigmask, nullptr);
        frame_check();
      }
      return;
    }
    if (raised_by_processor) {
      pthread_sigmask(SIG_SETMASK, &context->uc_sigmask, nullptr);
      frame_fail(BARTJ_CRASHED, 128 + signal, "BART %s and was stopped. Check the shapes and the options.", fault->cause);
    }
  }
  if (fault->previous.sa_flags & SA_SIGINFO) {
    fault->previous.sa_sigaction(signal, info, context);
  } else if (fault->previous.sa_handler != SIG_DFL && fault->previous.sa_handler != SIG_IGN) {
    fault->previous.sa_handler(signal);
  } else if (signal != NUDGE) {
    sigaction(signal, &fault->previous, nullptr);
    raise(signal);
  }
}

static void install(struct fault* fault) {
  struct sigaction action;
  sigaction(fault->signal, nullptr, &action);
  /* Whoever has put a handler over a kept one passes signals on to it, so going over theirs would make a loop. */
  if (fault->kept || action.sa_sigaction == handle)
    return;
  fault->previous = action;
  action.sa_sigaction = handle;
  action.sa_flags |= SA_SIGINFO | SA_ONSTACK;
  sigaction(fault->signal, &action, nullptr);
}

void faults_keep(int signal) {
  pthread_mutex_lock(&mutex);
  install(fault_of(signal));
  fault_of(signal)->kept = true;
  pthread_mutex_unlock(&mutex);
}

void faults_begin(void) {
  faults_adopt_thread();
  pthread_mutex_lock(&mutex);
  for (struct fault* fault = faults; fault < faults + FAULT_COUNT; fault++)
    install(fault);
  pthread_mutex_unlock(&mutex);
}

void faults_end(void) {
  pthread_mutex_lock(&mutex);
  for (struct fault* fault = faults; fault < faults + FAULT_COUNT; fault++) {
    struct sigaction action;
    sigaction(fault->signal, nullptr, &action);
    if (!fault->kept && action.sa_sigaction == handle)
      sigaction(fault->signal, &fault->previous, nullptr);
  }
  pthread_mutex_unlock(&mutex);
  /* This thread goes back to Java, whose handlers expect its own stack. */
  void* member = pthread_getspecific(membership);
  pthread_setspecific(membership, nullptr);
  dismiss(member);
}
