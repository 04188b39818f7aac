/*
 * A stack for BART alone. It is large, for BART's variable-length arrays, and guarded at both ends: an overrun of a
 * local array would otherwise reach the catch frame, Java's frames and the thread-local storage.
 */
#ifndef EMBED_STACK_H
#define EMBED_STACK_H

/* Calls body on this thread's own such stack, which lasts until the thread ends. It runs inside a frame. */
void stack_call(void (*body)(void*), void* argument);

/* Gives the pages that a deep call has used on this thread's stack back to the system. */
void stack_trim(void);

#endif
