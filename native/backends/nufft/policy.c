#include "nufft/policy.h"

#include <math.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>

#include "library.h"
#include "misc/debug.h"
#include "misc/misc.h"
#include "misc/version.h"
#include "noncart/nufft.h"

// The floats next to BART's defaults of 2 and 6. Options start from these, so that "-o 2" can be told from none.
static const float UNSET_OVERSAMPLING = 0x1.000002p1f, UNSET_WIDTH = 0x1.800002p2f;

static const char* const calibrating_tools[] = {"nlinv", "ncalib", "rtnlinv"};

static _Atomic enum bartj_nufft_engine chosen_engine;
static _Thread_local struct policies {
  struct bartj_nufft_policy reconstruction, calibration;
} next_policies;

static enum bartj_nufft_engine engine;
static struct policies policies;

// Of the last command that planned a transform. Guarded by the library lock.
static struct record {
  char tool[32];
  struct bartj_nufft_policy policy;
  double planned_tolerance;
  char fallback[sizeof(struct bartj_error)];
} record;
static bool recorded_this_command;

void policy_choose(enum bartj_nufft_engine choice) { chosen_engine = choice; }

void bartj_nufft_set_policies(const struct bartj_nufft_policy* reconstruction,
                              const struct bartj_nufft_policy* calibration) {
  next_policies = (struct policies){*reconstruction, *calibration};
}

void policy_begin_command(void) {
  engine = chosen_engine;
  policies = next_policies;
  recorded_this_command = false;
  if (engine == BARTJ_NUFFT_GRIDDER) return;
  nufft_conf_options.os = UNSET_OVERSAMPLING;
  nufft_conf_options.width = UNSET_WIDTH;
}

void policy_resolve_defaults(struct nufft_conf_s* conf) {
  if (conf->os == UNSET_OVERSAMPLING) conf->os = nufft_conf_defaults.os;
  if (conf->width == UNSET_WIDTH) conf->width = nufft_conf_defaults.width;
}

static int tool_length(void) { return command_line ? strcspn(command_line, " ") : 0; }

static bool is_calibrating(void) {
  for (size_t i = 0; i < sizeof calibrating_tools / sizeof *calibrating_tools; i++)
    if ((size_t)tool_length() == strlen(calibrating_tools[i]) &&
        strncmp(command_line, calibrating_tools[i], tool_length()) == 0)
      return true;
  return false;
}

static bool decline(const char* reason) {
  policy_record_fallback(reason);
  return false;
}

bool policy_for_command(struct bartj_nufft_policy* policy) {
  if (engine == BARTJ_NUFFT_GRIDDER) return decline("it was asked for");
  if (use_compat_to_version("v0.9.00")) return decline("BART_COMPAT_VERSION asks for an older release's results");
  *policy = is_calibrating() ? policies.calibration : policies.reconstruction;
  struct nufft_conf_s given = nufft_conf_options;
  bool has_oversampling = given.os != UNSET_OVERSAMPLING, has_width = given.width != UNSET_WIDTH;
  policy_resolve_defaults(&given);
  if (!(given.os >= 1.1f && given.os <= 4 && given.width >= 2 && given.width <= 16))
    return decline("FINUFFT takes an oversampling from 1.1 to 4 and a width from 2 to 16");
  // A width counts cells of BART's grid, so it brings BART's oversampling with it.
  if (has_oversampling || has_width) policy->oversampling = given.os;
  if (has_width) policy->width = ceilf(given.width);
  struct bartj_error missing;
  return bartj_nufft_load(&missing) == 0 || decline(missing.message);
}

static void open_record(void) {
  library_lock();
  if (recorded_this_command) return;
  recorded_this_command = true;
  record = (struct record){0};
  snprintf(record.tool, sizeof record.tool, "%.*s", tool_length(), command_line ?: "");
}

void policy_record(struct bartj_nufft_policy policy, double planned_tolerance) {
  open_record();
  record.policy = policy;
  record.planned_tolerance = planned_tolerance;
  library_unlock();
  debug_printf(DP_DEBUG1, "NUFFT: FINUFFT, tolerance %.1e, oversampling %.2f\n", planned_tolerance,
               policy.oversampling);
}

void policy_record_fallback(const char* reason) {
  open_record();
  snprintf(record.fallback, sizeof record.fallback, "%s", reason);
  library_unlock();
  debug_printf(DP_DEBUG1, "NUFFT: BART's gridder, as %s\n", reason);
}

// The numbers go as their bits, which no locale can change.
static long bits(double number) {
  long result;
  memcpy(&result, &number, sizeof result);
  return result;
}

void policy_describe(struct text* report) {
  if (record.tool[0])
    text_append(report, "command\t%s\t%ld\t%ld\t%d\t%ld\t%s\n", record.tool, bits(record.policy.tolerance),
                bits(record.policy.oversampling), record.policy.width, bits(record.planned_tolerance), record.fallback);
}
