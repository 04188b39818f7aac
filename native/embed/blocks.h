/* The mappings behind BART's heap and Java's arrays. Freed ones are reused, because fresh pages cost more than most arithmetic. */
#ifndef EMBED_BLOCKS_H
#define EMBED_BLOCKS_H

#include <stdbool.h>
#include <stddef.h>

#include "bartj.h"

enum { PAGE_BYTES = 4096 };

struct block {
  char* start;
  size_t bytes;
  /* The inaccessible bytes on each side. */
  size_t moat;
  /* Whether it is new, and so holds zeros. */
  bool fresh;
  struct list* list;
  struct block* previous;
  struct block* next;
};

/* Starts a command's account. A limit of 0 is none. */
void blocks_begin(size_t limit);

/* Takes back the command's blocks, gives all but a small reserve to the system, and returns the command's peak. */
size_t blocks_end(void);

/* Fails the command if it would pass its limit, or if the system refuses. */
struct block* block_for_command(size_t bytes);

/* Returns null if the system refuses. */
struct block* block_for_caller(size_t bytes);

void block_give_to_caller(struct block* block);
void block_return(struct block* block);

#endif
