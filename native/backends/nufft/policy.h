// How accurate the running command's non-uniform transforms are to be, and the record of what it got.
#ifndef BARTJ_NUFFT_POLICY_H
#define BARTJ_NUFFT_POLICY_H

#include <stdbool.h>

#include "text.h"

struct nufft_conf_s;

void policy_choose(enum bartj_nufft_engine engine);

// Called before each command, on the thread that runs it.
void policy_begin_command(void);

// Gives BART's gridder its own defaults for the oversampling and the width, where the user gave none.
void policy_resolve_defaults(struct nufft_conf_s* conf);

// Fills in the command's policy, and returns true if FINUFFT can follow it. Else it records why not.
bool policy_for_command(struct bartj_nufft_policy* policy);

void policy_record(struct bartj_nufft_policy policy, double planned_tolerance);
void policy_record_fallback(const char* reason);

// Needs the library lock.
void policy_describe(struct text* report);

#endif
