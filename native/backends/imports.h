// The functions that a loaded library takes from others, and a way to give it ours instead.
// Unlike a change of the loader's search order, this touches no other library in the process.
#ifndef BARTJ_IMPORTS_H
#define BARTJ_IMPORTS_H

#include <stdbool.h>

// The function that the library calls by this name, or NULL if it imports none such.
void* import_of(void* handle, const char* name);

// Returns false if the library's table cannot be written.
bool import_replace(void* handle, const char* name, void* function);

#endif
