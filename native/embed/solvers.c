/* Keeps BART's pics from a wrong image with status 0: a step that is too large, or a solver that ignores a term's transform. */
#include <math.h>

#include "checks.h"
#include "frames.h"
#include "grecon/italgo.h"
#include "grecon/optreg.h"
#include "iter/italgos.h"
#include "iter/vec.h"

/* The step times the largest eigenvalue, up to which each method is stable, and which a second attempt takes. */
static const double STABLE_IST = 2, STABLE_FISTA = 4. / 3, SAFE = 0.95;

/* A residual below this fraction of the data's does not show in the image. */
static const double HARMLESS = 1e-3;

enum { POWER_ITERATIONS = 30 };

/* What pics takes without -s. */
static const float DEFAULT_STEP = 0.95f;
static thread_local bool step_was_chosen;

/* A solve of normal x = data, with a copy of where it started if it is checked, and a factor on its step. */
struct solve {
  long size;
  const struct vec_iter_s* vectors;
  struct iter_op_s normal;
  const float* data;
  float* x;
  float* start;
  float factor;
};

static struct solve begin(long size, const struct vec_iter_s* vectors, struct iter_op_s normal, const float* data, float* x) {
  struct solve solve = {size, vectors, normal, data, x, nullptr, 1};
  if (inputs_command_is("pics") && data)
    vectors->copy(size, solve.start = vectors->allocate(size), x);
  return solve;
}

/* The gain of the normal map on the residual, or 0 if that is harmless. Whatever has grown fills the residual. */
static double residual_gain(const struct solve* solve) {
  const struct vec_iter_s* vectors = solve->vectors;
  float* residual = vectors->allocate(solve->size);
  float* product = vectors->allocate(solve->size);
  iter_op_call(solve->normal, residual, solve->x);
  vectors->sub(solve->size, residual, residual, solve->data);
  bool harmless = vectors->norm(solve->size, residual) <= HARMLESS * vectors->norm(solve->size, solve->data);
  double gain = harmless ? 0 : power(1, solve->size, vectors, solve->normal, residual, product);
  vectors->del(product);
  vectors->del(residual);
  /* After an overflow the gain reads as 0 or NaN. */
  return harmless || gain > 0 ? gain : INFINITY;
}

static double largest_eigenvalue(const struct solve* solve) {
  solve->vectors->rand(solve->size, solve->x);
  float* product = solve->vectors->allocate(solve->size);
  double value = power(POWER_ITERATIONS, solve->size, solve->vectors, solve->normal, solve->x, product);
  solve->vectors->del(product);
  return value;
}

/* If the solve diverged with BART's own step, rewinds it and chooses a safe one. */
static bool must_repeat(struct solve* solve, double step, double stable) {
  if (!solve->start)
    return false;
  if (step * solve->factor * residual_gain(solve) <= stable) {
    solve->vectors->del(solve->start);
    return false;
  }
  if (step_was_chosen || solve->factor != 1)
    refuse("The solver diverged, because its step is too large. Leave out -s, or give -e and a step below 1.");
  solve->factor = (float)(SAFE / (step * largest_eigenvalue(solve)));
  solve->vectors->copy(solve->size, solve->x, solve->start);
  return true;
}

typeof(ist) __real_ist, __wrap_ist;
typeof(fista) __real_fista, __wrap_fista;
typeof(chambolle_pock) __real_chambolle_pock, __wrap_chambolle_pock;
typeof(italgo_choose) __real_italgo_choose, __wrap_italgo_choose;
typeof(italgo_config) __real_italgo_config, __wrap_italgo_config;

void __wrap_ist(int count, float epsilon, float step, bool last, long size, const struct vec_iter_s* vectors, ist_continuation_t next,
                struct iter_op_s normal, struct iter_op_p_s proximal, float* x, const float* data, struct iter_monitor_s* monitor) {
  struct solve solve = begin(size, vectors, normal, data, x);
  do
    __real_ist(count, epsilon, step * solve.factor, last, size, vectors, next, normal, proximal, x, data, monitor);
  while (must_repeat(&solve, step, STABLE_IST));
}

void __wrap_fista(int count, float epsilon, float step, float weight, bool last, struct ravine_conf momentum, long size,
                  const struct vec_iter_s* vectors, ist_continuation_t next, struct iter_op_s normal, struct iter_op_p_s proximal, float* x,
                  const float* data, struct iter_monitor_s* monitor) {
  struct solve solve = begin(size, vectors, normal, data, x);
  do
    __real_fista(count, epsilon, step * solve.factor, weight, last, momentum, size, vectors, next, normal, proximal, x, data, monitor);
  while (must_repeat(&solve, step, STABLE_FISTA));
}

void __wrap_chambolle_pock(float weight, int count, float epsilon, float tau, float sigma, float ratio, float theta, float decay, bool adapt,
                           int terms, long size, long sizes[terms], const struct vec_iter_s* vectors, struct iter_op_s normal,
                           struct iter_op_s forward[terms], struct iter_op_s adjoint[terms], struct iter_op_p_s duals[terms],
                           struct iter_op_p_s primal, float* x, const float* data, struct iter_monitor_s* monitor) {
  /* Steps that adapt or decay find their own way. */
  struct solve solve = begin(size, vectors, normal, adapt || decay < 1 ? nullptr : data, x);
  float root;
  do {
    root = sqrtf(solve.factor);
    __real_chambolle_pock(weight, count, epsilon, tau * root, sigma * root, ratio, theta, decay, adapt, terms, size, sizes, vectors, normal,
                          forward, adjoint, duals, primal, x, data, monitor);
  } while (must_repeat(&solve, tau * sigma, (4 + 2 * sigma * root) / 3));
}

static bool has_transform(const struct reg_s* term) {
  switch (term->xform) {
    case TV: case TGV: case ICTV: case ICTGV: case IMAGL1: case IMAGL2: case FTL1: case LAPLACE:
      return true;
    default:
      return false;
  }
}

enum algo_t __wrap_italgo_choose(int count, const struct reg_s terms[count]) {
  enum algo_t choice = __real_italgo_choose(count, terms);
  return choice == ALGO_FISTA && has_transform(terms) ? ALGO_ADMM : choice;
}

struct iter __wrap_italgo_config(enum algo_t algorithm, int count, const struct reg_s* terms, int iterations, float step, int eigen, bool hogwild,
                                 struct admm_conf admm, struct fista_conf momentum, struct pridu_conf pridu, bool warm) {
  if ((algorithm == ALGO_IST || algorithm == ALGO_FISTA) && count > 0 && has_transform(terms))
    refuse("IST and FISTA would ignore the transform of this term. Use --admm or --pridu.");
  step_was_chosen = step != DEFAULT_STEP;
  return __real_italgo_config(algorithm, count, terms, iterations, step, eigen, hogwild, admm, momentum, pridu, warm);
}
