/* Makes a command's output files appear whole or not at all: it writes hidden drafts, which are renamed on success. */
#ifndef EMBED_STAGING_H
#define EMBED_STAGING_H

#include <stdbool.h>
#include <stddef.h>
#include <sys/stat.h>

/* The file to open in place of path. The result lasts until the command ends. */
const char* staging_path(const char* path, bool creating);

/* The path by which the command knows a file that it has opened, for messages. */
const char* staging_name(const struct stat* opened);

/* Has the command change the array of this name where it is, if it exists, since it adds to the old values. */
void staging_update_in_place(const char* name);

/* BART unlinks an input before it writes an output of the same name. This keeps the input until the command succeeds. */
bool staging_replace(const char* path);

/* Renames the drafts. Returns false, with a message, if one could not be. */
bool staging_commit(char* message, size_t capacity);

/* Deletes the drafts that are left. */
void staging_end(void);

#endif
