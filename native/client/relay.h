/* Stands in for a command while a worker runs it. */
#ifndef RELAY_H
#define RELAY_H

/* Passes signals on, and exits as the command does. Returns only if the worker did not begin it. */
void relay_until_done(int connection);

#endif
