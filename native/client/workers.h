/* The client's dealings with resident workers. */
#ifndef WORKERS_H
#define WORKERS_H

/* Has a worker run the words, and exits with their status. Returns only if they have not run. */
void workers_run(char** words);

/* Ends the idle workers, and waits for that. A busy one ends after its command. */
void workers_stop(void);

#endif
