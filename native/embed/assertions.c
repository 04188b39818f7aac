/* Turns a failed assertion into an error. Most compare two shapes, and then the error names the axis. */
#include <signal.h>
#include <stdio.h>
#include <string.h>

#include "checks.h"
#include "frames.h"

/* Where the last comparison that failed on this thread found a difference. */
static thread_local struct {
  int axis;
  long first, second;
} mismatch;

static bool note_mismatch(int axis, const long* first, const long* second) {
  mismatch = (typeof(mismatch)){axis, first[axis], second[axis]};
  return false;
}

bool __real_md_check_compat(int rank, unsigned long may_repeat, const long* first, const long* second);
bool __real_md_check_equal_dims(int rank, const long* first, const long* second, unsigned long axes);

bool __wrap_md_check_compat(int rank, unsigned long may_repeat, const long* first, const long* second) {
  if (__real_md_check_compat(rank, may_repeat, first, second))
    return true;
  int axis = 0;
  while (axis + 1 < rank && __real_md_check_compat(axis + 1, may_repeat, first, second))
    axis++;
  return note_mismatch(axis, first, second);
}

bool __wrap_md_check_equal_dims(int rank, const long* first, const long* second, unsigned long axes) {
  if (__real_md_check_equal_dims(rank, first, second, axes))
    return true;
  int axis = 0;
  while (axis + 1 < rank && __real_md_check_equal_dims(axis + 1, first, second, axes))
    axis++;
  return note_mismatch(axis, first, second);
}

[[noreturn]] void contained___assert_fail(const char* condition, const char* file, unsigned line, const char* function) {
  char cause[sizeof(struct label) + 100] = "The shapes or the options do not suit this command";
  if (strstr(condition, "md_check_compat(") == condition || strstr(condition, "md_check_equal_dims(") == condition)
    if (!strstr(condition, "&&") && !strstr(file, "multind.c"))
      snprintf(cause, sizeof cause, "Two arrays have sizes %ld and %ld along %s, which do not match", mismatch.first,
               mismatch.second, axis_label(mismatch.axis).text);
  frame_fail(BARTJ_ABORTED, 128 + SIGABRT, "%s: %s (%s:%u) requires `%s`.", cause, function, file, line, condition);
}
