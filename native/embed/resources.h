/* What a command holds besides memory: descriptors, mappings, plans. Whatever it leaves behind is released. */
#ifndef EMBED_RESOURCES_H
#define EMBED_RESOURCES_H

#include <stdbool.h>

/* Forgets the newest entry with this key and this release function (null for any). Returns its handle, or null. */
void* resources_remove(void (*release)(void*), const void* key);

void resources_add(void (*release)(void*), const void* key, void* handle);
void resources_release_all(void);

#endif
