/* Follows a command as it parses its arguments and loads its arrays, so that they can be checked by name. */
#ifndef EMBED_INPUTS_H
#define EMBED_INPUTS_H

#include <complex.h>
#include <stdbool.h>

#include "bartj.h"

/* A loaded array. Its role is BART's name for the argument, or for an option its letter after a dash. */
struct input {
  const char* role;
  const char* description;
  const char* file;
  long dims[BARTJ_DIMS];
  /* Null if the values cannot be read yet, as with a stream. */
  const complex float* data;
};

/* Whether this thread runs the command of this name, and has parsed its arguments. */
bool inputs_command_is(const char* name);

/* The first array that was loaded in this role, or null. */
const struct input* inputs_find(const char* role);

bool inputs_option_given(char letter);

/* Whether the long option of this name, one of a set of alternatives, was given. */
bool inputs_option_selected(const char* name);

/* The values of a positional integer argument, which a command such as slice repeats. */
int inputs_count(const char* name);
long inputs_number(const char* name, int index);

#endif
