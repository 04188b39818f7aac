#include <sys/mman.h>
#include <unistd.h>

#include "bartj.h"

int32_t bartj_memory_file_create(void) { return memfd_create("bartj", MFD_CLOEXEC); }

void bartj_memory_file_close(int32_t descriptor) { close(descriptor); }
