/* Turns a failed assertion into an error. Most compare two shapes, and then the error names the axis. */
#include <signal.h>
#include <stdio.h>
#include <string.h>

#include "checks.h"
#include "frames.h"
#include "num/iovec.h"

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

typeof(iovec_check) __real_iovec_check;

bool __wrap_iovec_check(const struct iovec_s* expected, int rank, const long dims[rank], const long strides[rank]) {
  if (__real_iovec_check(expected, rank, dims, strides))
    return true;
  mismatch.first = mismatch.second = 0;
  if (expected->N == rank)
    __wrap_md_check_equal_dims(rank, expected->dims, dims, ~0ul);
  return false;
}

/* What users did when these conditions fail. */
static const struct explanation {
  const char* condition;
  const char* cause;
} explanations[] = {
    {"0. == pos[j]", "The trajectory has coordinates along an axis on which the image has size 1"},
    {"maps <= ksp_dims[COIL_DIM]", "There are fewer coils along COIL (axis 3) than sets of maps asked for (-m, 2 by default)"},
    {"(xx >= xh)", "The image is smaller than twice the kernel along READ (axis 0)"},
    {"(yy >= yh)", "The image is smaller than twice the kernel along PHASE1 (axis 1)"},
    {"(zz >= zh)", "The image is smaller than twice the kernel along PHASE2 (axis 2)"},
    {"ddims[i] >= kdim[i]", "The kernel is larger than the calibration region"},
    {"calsize_ro < dims[0]", "The calibration region is not smaller than the data along READ (axis 0)"},
    {"in_dims[COIL_DIM] >= P", "More coils were asked for than the data has along COIL (axis 3), or the matrix along MAPS (axis 4)"},
    {"(dim1[i] >= 0) && (dim2[i] >= 0)", "The shift is larger than the array along its axis"},
    {"n == count", "There must be one size for each axis in the bit mask"},
    {"wavelet_check_dims(", "An axis in the bit mask is too short for a wavelet transform"},
};

static bool compares_shapes(const char* condition, const char* file) {
  bool is_comparison = starts_with(condition, "md_check_compat(") || starts_with(condition, "md_check_equal_dims(") ||
                       starts_with(condition, "iovec_check(");
  /* Calls within multind.c are not wrapped. */
  return is_comparison && !strstr(condition, "&&") && !strstr(file, "multind.c") && mismatch.first != mismatch.second;
}

[[noreturn]] void contained___assert_fail(const char* condition, const char* file, unsigned line, const char* function) {
  char cause[sizeof(struct label) + 100] = "The shapes or the options do not suit this command";
  for (size_t i = 0; i < sizeof explanations / sizeof *explanations; i++)
    if (strstr(condition, explanations[i].condition))
      strcpy(cause, explanations[i].cause);
  if (compares_shapes(condition, file))
    snprintf(cause, sizeof cause, "Two arrays have sizes %ld and %ld along %s, which do not match", mismatch.first,
             mismatch.second, axis_label(mismatch.axis).text);
  frame_fail(BARTJ_ABORTED, 128 + SIGABRT, "%s: %s (%s:%u) requires `%s`.", cause, function, file, line, condition);
}
