// The x86-64 level, counted from 0, at which the code that is compiled once per level runs.
#ifndef BARTJ_LEVELS_H
#define BARTJ_LEVELS_H

void levels_select(int level);
int levels_current(void);

#endif
