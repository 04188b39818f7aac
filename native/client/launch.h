/*
 * Every way in which bartj starts Java. The program lies in ROOT/bin, beside ROOT/lib with the jars and ROOT/jvm. If
 * there is a ROOT/env, the numerical libraries are looked for in it. So ROOT can be moved.
 */
#ifndef LAUNCH_H
#define LAUNCH_H

#include "resident/registry.h"

/* Prints one line, and exits with the status. */
[[noreturn, gnu::format(printf, 2, 3)]] void fail(int status, const char* format, ...);

/* Like sprintf. Nothing frees the text in this short-lived process. */
[[gnu::format(printf, 1, 2)]] char* text(const char* format, ...);

/* Finds ROOT, and sets the variables that follow from it. Call it first. */
void launch_locate(void);

char* launch_jar(void);
char* launch_java_home(void);

/* Each of these replaces the process. The words end with a null pointer. */
[[noreturn]] void launch_command(char** words);
[[noreturn]] void launch_worker(struct worker_name name);
[[noreturn]] void launch_program(char** words);
[[noreturn]] void launch_shell(char** words);
[[noreturn]] void launch_training(void);

#endif
