/* Turns a bad address, a division by zero or a stack overflow inside a command into that command's failure. */
#ifndef EMBED_FAULTS_H
#define EMBED_FAULTS_H

/* The JVM's handlers still get every signal from other threads, and are put back when the command ends. */
void faults_begin(void);
void faults_end(void);

/* Has each of the command's threads stop if it is cancelled, even in a loop that calls nothing or in a blocked read. */
void faults_nudge(void);

/* Prepares an OpenMP worker. */
void faults_adopt_thread(void);

/* Handles a signal from now on, also while no command runs. */
void faults_keep(int signal);

#endif
