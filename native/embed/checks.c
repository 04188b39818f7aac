#include "checks.h"

#include <stdio.h>
#include <string.h>

#include "frames.h"

enum { READ = 1, SAMPLES = 6, SPACE = 7, COIL = 8, MAPS = 16, ECHO = 32, ALL = 0xffff };

enum relation { SAME, EITHER_REPEATS, SECOND_REPEATS };

/* Two arrays whose sizes must agree along some axes. */
static const struct pair_rule {
  const char* commands;
  const char* first;
  const char* second;
  enum relation relation;
  int axes;
  /* The rule holds only if one of these options is given, and only if none of those is. */
  const char* with;
  const char* without;
} pair_rules[] = {
    {"pics sqpics pocsense itsense", "kspace", "sensitivities", SAME, SPACE, "", "t"},
    {"pics sqpics pocsense itsense", "kspace", "sensitivities", SAME, COIL, "", ""},
    {"pics sqpics", "kspace", "-p", SECOND_REPEATS, ALL, "", ""},
    {"pics sqpics", "kspace", "-t", SAME, SAMPLES, "", ""},
    {"pics", "kspace", "-t", EITHER_REPEATS, ALL & ~SPACE, "", ""},
    {"nlinv ncalib moba", "kspace", "-t", SAME, SAMPLES, "", ""},
    {"pics nlinv ncalib", "kspace", "-B", SAME, ECHO, "", ""},
    {"nufft", "traj", "input", SAME, SAMPLES, "ai", ""},
    {"nufft", "traj", "input", EITHER_REPEATS, ALL & ~SPACE, "ai", ""},
    {"estdelay", "trajectory", "data", SAME, SAMPLES, "", ""},
    {"fakeksp", "kspace", "sens", SAME, SPACE | COIL, "", ""},
    {"fakeksp", "image", "sens", SAME, SPACE | MAPS, "", ""},
    {"ccapply", "kspace", "cc_matrix", SAME, COIL, "", "u"},
    {"whiten", "input", "ndata", SAME, COIL, "", ""},
    {"moba", "kspace", "TI/TE", SAME, ECHO, "", ""},
    {"mobafit", "enc", "echo/contrast images", SAME, ECHO, "", "B"},
    {"fmac", "input1", "input2", EITHER_REPEATS, ALL, "", ""},
    {"saxpy sdot", "input1", "input2", SAME, ALL, "", ""},
    {"nrmse", "reference", "input", SAME, ALL, "", ""},
};

/* An array that must have a given size along some axes. */
static const struct size_rule {
  const char* commands;
  const char* role;
  int axes;
  long size;
  const char* with;
} size_rules[] = {
    {"pics sqpics pocsense nlinv ncalib rtnlinv moba ecalib calmat ccapply fakeksp", "kspace", MAPS, 1, ""},
    {"pics sqpics nlinv ncalib rtnlinv moba", "-t", READ, 3, ""},
    {"pics sqpics nlinv ncalib rtnlinv moba", "kspace", READ, 1, "t"},
    {"nufft", "traj", READ, 3, ""},
    {"nufft", "input", READ, 1, "ai"},
    {"psf estdelay", "trajectory", READ, 3, ""},
    {"caldir", "input", MAPS, 1, ""},
};

bool is_listed(const char* word, const char* list) {
  size_t length = strlen(word);
  for (const char* at = list; length > 0 && (at = strstr(at, word)); at += length)
    if ((at == list || at[-1] == ' ') && (at[length] == ' ' || at[length] == '\0'))
      return true;
  return false;
}

struct label axis_label(long axis) {
  static const char* const names[BARTJ_DIMS] = {
      "READ",      "PHASE1",         "PHASE2", "COIL",  "MAPS",  "ECHO",  "COEFFICIENT", "COEFFICIENT2",
      "ITERATION", "CHEMICAL_SHIFT", "TIME",   "TIME2", "LEVEL", "SLICE", "AVERAGE",     "BATCH"};
  struct label label;
  if (axis < BARTJ_DIMS)
    snprintf(label.text, sizeof label.text, "%s (axis %ld)", names[axis], axis);
  else
    snprintf(label.text, sizeof label.text, "axis %ld", axis);
  return label;
}

/* Such as "kspace (32x32x1x8)". */
static struct label input_label(const struct input* input) {
  int rank = BARTJ_DIMS;
  while (rank > 1 && input->dims[rank - 1] == 1)
    rank--;
  struct label label;
  int length = snprintf(label.text, sizeof label.text, "%.40s (", input->description);
  for (int i = 0; i < rank; i++)
    length += snprintf(label.text + length, sizeof label.text - (size_t)length, "%ld%c", input->dims[i], i + 1 < rank ? 'x' : ')');
  return label;
}

static bool any_given(const char* letters) {
  while (*letters && !inputs_option_given(*letters))
    letters++;
  return *letters;
}

static void compare(const struct input* first, const struct input* second, enum relation relation, int axes) {
  static const char* const fixes[] = {"They must be equal", "They must be equal, or one of them 1", "They must be equal, or the second 1"};
  for (int axis = 0; axis < BARTJ_DIMS; axis++) {
    long a = first->dims[axis];
    long b = second->dims[axis];
    if ((axes >> axis & 1) && a != b && !(relation != SAME && b == 1) && !(relation == EITHER_REPEATS && a == 1))
      refuse("%s has size %ld along %s, but %s has %ld. %s.", input_label(first).text, a, axis_label(axis).text,
             input_label(second).text, b, fixes[relation]);
  }
}

static void require_size(const struct input* input, int axes, long size) {
  for (int axis = 0; axis < BARTJ_DIMS; axis++)
    if ((axes >> axis & 1) && input->dims[axis] != size)
      refuse("%s has size %ld along %s, which must be %ld.", input_label(input).text, input->dims[axis],
             axis_label(axis).text, size);
}

static void check_positions(const struct input* input) {
  for (int i = 0; i < inputs_count("dim"); i++) {
    long axis = inputs_number("dim", i);
    long position = inputs_number("pos", i);
    if (position < 0 || position >= input->dims[axis])
      refuse("%s has positions 0 to %ld along %s, not %ld.", input_label(input).text, input->dims[axis] - 1,
             axis_label(axis).text, position);
  }
}

static void check_ranges(const struct input* input) {
  for (int i = 0; i < inputs_count("dim"); i++) {
    long axis = inputs_number("dim", i);
    long start = inputs_number("start", i);
    long end = inputs_number("end", i);
    if (start < 0 || start >= end || end > input->dims[axis])
      refuse("%s has size %ld along %s, which holds no range from %ld up to %ld.", input_label(input).text,
             input->dims[axis], axis_label(axis).text, start, end);
  }
}

void check_input(const char* command, const struct input* input) {
  for (const struct size_rule* rule = size_rules; rule < size_rules + sizeof size_rules / sizeof *rule; rule++)
    if (is_listed(command, rule->commands) && strcmp(input->role, rule->role) == 0 && (!*rule->with || any_given(rule->with)))
      require_size(input, rule->axes, rule->size);
  for (const struct pair_rule* rule = pair_rules; rule < pair_rules + sizeof pair_rules / sizeof *rule; rule++) {
    if (!is_listed(command, rule->commands) || (*rule->with && !any_given(rule->with)) || any_given(rule->without))
      continue;
    const struct input* first = inputs_find(rule->first);
    const struct input* second = inputs_find(rule->second);
    if (first && second)
      compare(first, second, rule->relation, rule->axes);
  }
  if (strcmp(command, "slice") == 0)
    check_positions(input);
  else if (strcmp(command, "extract") == 0)
    check_ranges(input);
  else if (strcmp(command, "join") == 0)
    compare(inputs_find(input->role), input, SAME, ALL & ~(1 << inputs_number("dimension", 0)));
  else if (strcmp(command, "repmat") == 0)
    require_size(input, 1 << inputs_number("dimension", 0), 1);
  check_values(command, input);
}

void check_arguments(const char* command) {
  if (!is_listed(command, "slice extract resize join repmat crop circshift transpose homodyne"))
    return;
  static const char* const axis_arguments[] = {"dim", "dim1", "dim2", "dimension"};
  for (size_t i = 0; i < sizeof axis_arguments / sizeof *axis_arguments; i++) {
    for (int j = 0; j < inputs_count(axis_arguments[i]); j++) {
      long axis = inputs_number(axis_arguments[i], j);
      if (axis < 0 || axis >= BARTJ_DIMS)
        refuse("There is no axis %ld. An array has axes 0 to %d.", axis, BARTJ_DIMS - 1);
    }
  }
}

/* A command knows its calibration region only after it has searched the data for it. */
static void check_kernel(int rank, const long* kernel, const long* region, bool may_repeat) {
  for (int axis = 0; axis < rank; axis++)
    if (kernel[axis] > region[axis] && !(may_repeat && region[axis] == 1))
      refuse("The kernel has size %ld along %s, but the calibration region has only %ld. Use a smaller kernel or a larger region.",
             kernel[axis], axis_label(axis).text, region[axis]);
}

void __real_casorati_dims(int rank, long* matrix_dims, const long* kernel, const long* region);
void __real_casorati_gram(int size, void* matrix, int rank, const long* kernel, const long* region, const void* data);

void __wrap_casorati_dims(int rank, long* matrix_dims, const long* kernel, const long* region) {
  check_kernel(rank, kernel, region, false);
  __real_casorati_dims(rank, matrix_dims, kernel, region);
}

void __wrap_casorati_gram(int size, void* matrix, int rank, const long* kernel, const long* region, const void* data) {
  check_kernel(rank, kernel, region, true);
  __real_casorati_gram(size, matrix, rank, kernel, region, data);
}

bool starts_with(const char* text, const char* start) { return strncmp(text, start, strlen(start)) == 0; }

/* ESPIRiT retries with more kernels while none falls below its threshold, even when it already has them all. */
void check_progress(const char* format) {
  static thread_local bool has_all_kernels;
  if (starts_with(format, "Build calibration matrix"))
    has_all_kernels = true;
  else if (starts_with(format, " using Nystr"))
    has_all_kernels = false;
  else if (has_all_kernels && starts_with(format, "Redo Nyst"))
    refuse("No singular value of the calibration matrix is below the threshold, so ESPIRiT finds no null space. "
           "The data may be only noise; otherwise raise the threshold.");
}
