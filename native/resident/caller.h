/* Gives this process a caller's descriptors, working folder, umask and environment, for the time of one command. */
#ifndef CALLER_H
#define CALLER_H

#include "protocol.h"

/* Call it once, while the callers' descriptors still hold what the worker was started with. */
bool caller_prepare(void);

/* Takes the request's descriptors, which it closes, and its variables, which it frees. Follow it with caller_leave. */
bool caller_enter(const struct request* request, const int* descriptors, char* variables);

/* The variables as they were sent. */
const char* caller_variables(void);

void caller_leave(void);

#endif
