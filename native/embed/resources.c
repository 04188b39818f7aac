#include "resources.h"

#include <pthread.h>
#include <stdlib.h>

#include "embed.h"
#include "frames.h"

struct resource {
  void (*release)(void*);
  const void* key;
  void* handle;
  struct resource* older;
};

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static struct resource* newest;

void resources_add(void (*release)(void*), const void* key, void* handle) {
  struct resource* resource = malloc(sizeof *resource);
  if (!resource)
    return;
  pthread_mutex_lock(&mutex);
  *resource = (struct resource){release, key, handle, newest};
  newest = resource;
  pthread_mutex_unlock(&mutex);
}

void* resources_remove(void (*release)(void*), const void* key) {
  pthread_mutex_lock(&mutex);
  struct resource** link = &newest;
  while (*link && ((*link)->key != key || (release && (*link)->release != release)))
    link = &(*link)->older;
  struct resource* found = *link;
  if (found)
    *link = found->older;
  pthread_mutex_unlock(&mutex);
  void* handle = found ? found->handle : nullptr;
  free(found);
  return handle;
}

void resources_release_all(void) {
  while (newest) {
    struct resource resource = *newest;
    free(newest);
    newest = resource.older;
    resource.release(resource.handle);
  }
}

void embed_defer(void (*release)(void*), void* handle) {
  if (frame_command())
    resources_add(release, handle, handle);
}

void embed_undefer(void* handle) {
  if (frame_command())
    resources_remove(nullptr, handle);
}
