/* Stands in for the calls by which BART would end, replace, stop or reconfigure the process. */
#ifndef EMBED_PROCESS_H
#define EMBED_PROCESS_H

/* Puts the C library's state, as BART sees it, back to that of a new process. */
void process_begin(void);

#endif
