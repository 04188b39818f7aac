/*
 * A command's heap. It is apart from the JVM's, so that an overrun damages only the command, and it is dropped whole
 * when the command ends, so that nothing leaks. Outside a command these are the C library's functions.
 */
#ifndef EMBED_HEAP_H
#define EMBED_HEAP_H

#include <stddef.h>

void* contained_malloc(size_t bytes);
void* contained_calloc(size_t count, size_t size);
void* contained_realloc(void* data, size_t bytes);
char* contained_strdup(const char* text);
void contained_free(void* data);

void heap_begin(size_t limit);

/* Returns the command's peak, in bytes. */
size_t heap_end(void);

/* Lets an allocation outlive the command, for bartj_free. Returns its new address, or null without memory. */
void* heap_keep(void* data, size_t bytes);

#endif
