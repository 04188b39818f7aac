#include "stack.h"

#include <pthread.h>
#include <sys/mman.h>
#include <ucontext.h>

#include "frames.h"

enum {
  STACK_BYTES = 512 << 20,
  GUARD_BYTES = 4 << 20,
  SPAN_BYTES = STACK_BYTES + 2 * GUARD_BYTES,
  /* The top of the stack, which most commands use. */
  KEPT_BYTES = 1 << 20,
};

static pthread_key_t spans;

static void unmap(void* span) { munmap(span, SPAN_BYTES); }

[[gnu::constructor]] static void create_key(void) { pthread_key_create(&spans, unmap); }

static char* own_span(void) {
  char* span = pthread_getspecific(spans);
  if (span)
    return span;
  span = mmap(nullptr, SPAN_BYTES, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK, -1, 0);
  if (span != MAP_FAILED && mprotect(span + GUARD_BYTES, STACK_BYTES, PROT_READ | PROT_WRITE) == 0) {
    pthread_setspecific(spans, span);
    return span;
  }
  if (span != MAP_FAILED)
    unmap(span);
  frame_fail(BARTJ_OUT_OF_MEMORY, 1, "The system refused %d bytes of addresses for BART's stack.", STACK_BYTES);
}

void stack_call(void (*body)(void*), void* argument) {
  ucontext_t caller, callee;
  getcontext(&callee);
  callee.uc_stack = (stack_t){.ss_sp = own_span() + GUARD_BYTES, .ss_size = STACK_BYTES};
  callee.uc_link = &caller;
  /* On x86-64, glibc passes pointers through makecontext whole. */
  makecontext(&callee, (void (*)(void))body, 1, argument);
  swapcontext(&caller, &callee);
}

void stack_trim(void) {
  char* span = pthread_getspecific(spans);
  if (span)
    madvise(span + GUARD_BYTES, STACK_BYTES - KEPT_BYTES, MADV_DONTNEED);
}
