/* The common mistakes in a command's inputs, which BART meets with a bare assertion, a crash or an image of NaN. */
#ifndef EMBED_CHECKS_H
#define EMBED_CHECKS_H

#include "inputs.h"

/* Each fails the command with a message that names the axis or the index. */
void check_arguments(const char* command);
void check_input(const char* command, const struct input* input);
void check_values(const char* command, const struct input* input);

/* Follows BART's debugging messages, by their format, for a loop that would never end. */
void check_progress(const char* format);

/* Names an axis as the Java API does, such as "COIL (axis 3)". */
struct label {
  char text[400];
};
struct label axis_label(long axis);

/* Whether a word is among those in a list that spaces separate. */
bool is_listed(const char* word, const char* list);

bool starts_with(const char* text, const char* start);

/* Fails the command for a mistake of the caller's. */
#define refuse(...) frame_fail(BARTJ_ABORTED, 1, __VA_ARGS__)

#endif
