#include "levels.h"

#include <stdatomic.h>

static atomic_int current_level;

void levels_select(int level) { current_level = level; }

int levels_current(void) { return current_level; }
