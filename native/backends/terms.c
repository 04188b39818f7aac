// BART's regularisation terms, for the Java solvers.
#include <complex.h>
#include <stdlib.h>
#include <string.h>

#include "bartj.h"
#include "embed/embed.h"
#include "grecon/optreg.h"
#include "linops/linop.h"
#include "misc/mri.h"
#include "num/iovec.h"
#include "num/multind.h"
#include "num/ops_p.h"
#include "threads.h"

struct term {
  struct opt_reg_s options;
  const struct operator_p_s* proximals[NUM_REGS];
  const struct linop_s* transforms[NUM_REGS];
};

struct creation {
  struct term* term;
  const char* spelling;
  const float* parameters;
  const long* sizes;
};

static void create(void* argument) {
  const struct creation* call = argument;
  struct opt_reg_s* options = &call->term->options;
  opt_reg_init(options);
  memcpy(options->alpha, call->parameters, sizeof options->alpha);
  memcpy(options->gamma, call->parameters + 2, sizeof options->gamma);
  memcpy(options->tvscales, call->parameters + 4, sizeof options->tvscales);
  memcpy(options->tvscales2, call->parameters + 4 + NUM_TV_SCALES, sizeof options->tvscales2);
  opt_reg(options, 'R', call->spelling);
  opt_reg_configure(DIMS, call->sizes, options, call->term->proximals, call->term->transforms, NULL, 1, 0, "dau2", false,
                    ITER_DIM);
}

long bartj_term_create(const char* spelling, const float* parameters, const long* sizes, struct bartj_error* error) {
  struct creation call = {calloc(1, sizeof(struct term)), spelling, parameters, sizes};
  strcpy(error->message, "there is no memory");
  if (call.term && embed_guard(create, &call, error) == 0) return (long)call.term;
  free(call.term);
  return 0;
}

int bartj_term_parts(long handle) {
  const struct term* term = (void*)handle;
  return term->options.r + term->options.sr;
}

long bartj_term_elements(long handle, int part) {
  const struct term* term = (void*)handle;
  const struct iovec_s* space = part < 0 ? linop_domain(term->transforms[0]) : linop_codomain(term->transforms[part]);
  return md_calc_size(space->N, space->dims);
}

struct application {
  const struct term* term;
  int part, action;
  complex float *out, *in;
  float step;
};

static void apply(void* argument) {
  const struct application* call = argument;
  switch (call->action) {
    case 0: linop_forward_unchecked(call->term->transforms[call->part], call->out, call->in); break;
    case 1: linop_adjoint_unchecked(call->term->transforms[call->part], call->out, call->in); break;
    default: operator_p_apply_unchecked(call->term->proximals[call->part], call->step, call->out, call->in);
  }
}

int bartj_term_apply(long handle, int part, int action, long out, long in, float step, struct bartj_error* error) {
  enum { SMALLEST_THREADED = 1 << 20 };
  int threads = threads_enter(bartj_term_elements(handle, part) >= SMALLEST_THREADED);
  int status = embed_guard(apply, &(struct application){(void*)handle, part, action, (void*)out, (void*)in, step}, error);
  threads_leave(threads);
  return status;
}

static void destroy(void* argument) {
  struct term* term = argument;
  opt_reg_free(&term->options, term->proximals, term->transforms);
}

void bartj_term_destroy(long handle) {
  struct bartj_error ignored;
  embed_guard(destroy, (void*)handle, &ignored);
  free((void*)handle);
}
