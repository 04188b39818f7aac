// Puts FINUFFT behind BART's NUFFT operator. BART still makes the operator, with its Toeplitz product, its
// weights and its basis; only the forward and adjoint maps are exchanged. backends.cmake renames the seams.
#include <math.h>

#include "embed/embed.h"
#include "linops/linop.h"
#include "misc/misc.h"
#include "noncart/nufft.h"
#include "noncart/nufft_priv.h"
#include "nufft/layout.h"
#include "nufft/policy.h"
#include "nufft/transform.h"
#include "num/fft.h"
#include "num/flpmath.h"
#include "num/multind.h"
#include "num/multiplace.h"
#include "num/vptr.h"

enum { SPATIAL_AXES = 3, SPATIAL_FLAGS = 7 };

// With a Toeplitz product, an error in the point-spread function or in the adjoint is a mismatch between the two
// sides of the system, which the solver amplifies. Each is computed once, so accuracy costs little there.
static const double TOEPLITZ_EXTRA_ACCURACY = 20;
// Lets a sample on the edge of k-space stay inside, whichever way its coordinate was rounded.
static const double EDGE = 0.5 * (1 + 1e-5);

extern typeof(nufft_create2) bart_nufft_create2;
extern typeof(nufft_update_traj) bart_nufft_update_traj;
extern typeof(linop_create) substitute_linop_create;

struct substitute {
  struct nufft_data bart;
  lop_fun_t bart_forward, bart_adjoint;
  del_fun_t bart_free;

  bool is_psf, decided;
  struct bartj_nufft* plan;  // NULL where BART's gridder runs
  struct layout layout;
  complex float* inside;  // 1 for each sample within the matrix, like the sorted trajectory; NULL if all are
};

static void release(void* plan) { bartj_nufft_destroy(plan); }

static void forget_plan(struct substitute* self) {
  if (self->plan) {
    embed_undefer(self->plan);
    bartj_nufft_destroy(self->plan);
  }
  md_free(self->inside);
  self->plan = NULL;
  self->inside = NULL;
  self->decided = false;
}

static bool can_follow(const struct nufft_conf_s* conf, struct bartj_nufft_policy* policy) {
  if (!policy_for_command(policy)) return false;
  const char* reason = !conf->decomp                  ? "the oversampled grid itself was asked for"
                       : conf->zero_overhead          ? "FINUFFT has no mode without extra memory"
                       : conf->flags != SPATIAL_FLAGS ? "not all spatial axes are to be transformed"
                                                      : NULL;
  if (reason) policy_record_fallback(reason);
  return !reason;
}

// Unless k-space is periodic, BART leaves out what lies beyond the matrix, and scripts rely on that for small images.
static complex float* mark_inside(const long* sizes, const complex float* trajectory, long count) {
  complex float* inside = NULL;
  for (long sample = 0; sample < count; sample++)
    for (int axis = 0; axis < SPATIAL_AXES; axis++) {
      if (sizes[axis] == 1 || !(fabsf(crealf(trajectory[SPATIAL_AXES * sample + axis])) > EDGE * sizes[axis])) continue;
      if (!inside) md_zfill(1, &count, inside = md_alloc(1, &count, CFL_SIZE), 1);
      inside[sample] = 0;
    }
  return inside;
}

static void make_plan(struct substitute* self, struct bartj_nufft_policy policy) {
  const struct nufft_data* data = &self->bart;
  const struct layout* layout = &self->layout;
  complex float* trajectory = md_alloc(data->N, layout->trajectory_sizes, CFL_SIZE);
  md_copy2(data->N, layout->trajectory_sizes, layout->trajectory_strides, trajectory, data->trj_strs,
           multiplace_read(data->traj, trajectory), CFL_SIZE);
  struct bartj_nufft_policy planned = policy;
  if (self->is_psf || data->conf.toeplitz) planned.tolerance /= TOEPLITZ_EXTRA_ACCURACY;
  struct bartj_error failure;
  self->plan = bartj_nufft_create(data->cim_dims, (long)trajectory, layout->samples, layout->frames, layout->channels,
                                  &planned, &failure);
  if (!self->plan) error("%s\n", failure.message);
  embed_defer(release, self->plan);
  if (!data->conf.periodic) self->inside = mark_inside(data->cim_dims, trajectory, layout->samples * layout->frames);
  md_free(trajectory);
  policy_record(policy, bartj_nufft_tolerance(self->plan));
}

// Returns whether FINUFFT computes with the present trajectory.
static bool decide(struct substitute* self) {
  const struct nufft_data* data = &self->bart;
  if (self->decided || !data->traj) return self->plan;
  self->decided = true;
  struct bartj_nufft_policy policy;
  if (!can_follow(&data->conf, &policy)) return false;
  if (layout_make(&self->layout, data->N, data->cim_dims, data->ksp_dims, data->trj_dims))
    make_plan(self, policy);
  else
    policy_record_fallback("the trajectory has an axis that k-space lacks");
  return self->plan;
}

static bool serves(struct substitute* self, const void* out, const void* in) {
  if (!is_vptr(out) && !is_vptr(in)) return decide(self);
  policy_record_fallback("the arrays are distributed or delayed");
  return false;
}

static void run_frames(const struct substitute* self, bool adjoint, complex float* images, complex float* samples) {
  const struct layout* layout = &self->layout;
  long voxels = md_calc_size(SPATIAL_AXES, self->bart.cim_dims);
  struct bartj_error failure;
  for (long frame = 0; frame < layout->frames; frame++)
    if (transform_run(self->plan, frame, adjoint, images + frame * layout->channels * voxels,
                      samples + frame * layout->channels * layout->samples, &failure))
      error("%s\n", failure.message);
}

static void drop_outside(const struct substitute* self, complex float* samples) {
  if (!self->inside) return;
  long sizes[] = {self->layout.samples, self->layout.channels, self->layout.frames};
  long inside_sizes[] = {sizes[0], 1, sizes[2]};
  long* strides = MD_STRIDES(3, sizes, CFL_SIZE);
  md_zmul2(3, sizes, strides, samples, strides, samples, MD_STRIDES(3, inside_sizes, CFL_SIZE), self->inside);
}

// The weights and the basis are not applied here.
static void sample(const struct substitute* self, complex float* kspace, const complex float* image) {
  const struct nufft_data* data = &self->bart;
  const struct layout* layout = &self->layout;
  bool staged = !layout->image_sorted || data->conf.cfft;
  complex float* images = staged ? md_alloc(data->N, data->cim_dims, CFL_SIZE) : (complex float*)image;
  complex float* samples = layout->kspace_sorted ? kspace : md_alloc(data->N, data->ksp_dims, CFL_SIZE);
  if (staged) md_copy2(data->N, data->cim_dims, layout->image_strides, images, data->cim_strs, image, CFL_SIZE);
  if (data->conf.cfft)
    fft2(data->N, data->cim_dims, data->conf.cfft, layout->image_strides, images, layout->image_strides, images);
  run_frames(self, false, images, samples);
  drop_outside(self, samples);
  if (staged) md_free(images);
  if (samples == kspace) return;
  md_copy2(data->N, data->ksp_dims, data->ksp_strs, kspace, layout->kspace_strides, samples, CFL_SIZE);
  md_free(samples);
}

static void spread(const struct substitute* self, complex float* image, const complex float* kspace) {
  const struct nufft_data* data = &self->bart;
  const struct layout* layout = &self->layout;
  bool staged = !layout->kspace_sorted || self->inside;
  complex float* samples = staged ? md_alloc(data->N, data->ksp_dims, CFL_SIZE) : (complex float*)kspace;
  complex float* images = layout->image_sorted ? image : md_alloc(data->N, data->cim_dims, CFL_SIZE);
  if (staged) md_copy2(data->N, data->ksp_dims, layout->kspace_strides, samples, data->ksp_strs, kspace, CFL_SIZE);
  drop_outside(self, samples);
  run_frames(self, true, images, samples);
  if (staged) md_free(samples);
  if (images != image) {
    md_copy2(data->N, data->cim_dims, data->cim_strs, image, layout->image_strides, images, CFL_SIZE);
    md_free(images);
  }
  if (data->conf.cfft) ifft(data->N, data->cim_dims, data->conf.cfft, image, image);
}

static void forward(const linop_data_t* handle, complex float* out, const complex float* image) {
  struct substitute* self = (void*)handle;
  const struct nufft_data* data = &self->bart;
  if (!serves(self, out, image)) return self->bart_forward(handle, out, image);
  complex float* coefficients = data->basis ? md_alloc(data->N, data->ksp_dims, CFL_SIZE) : NULL;
  sample(self, coefficients ?: out, image);
  if (coefficients)
    md_ztenmul(data->N, data->out_dims, out, data->ksp_dims, coefficients, data->bas_dims,
               multiplace_read(data->basis, out));
  md_free(coefficients);
  if (data->weights)
    md_zmul2(data->N, data->out_dims, data->out_strs, out, data->out_strs, out, data->wgh_strs,
             multiplace_read(data->weights, out));
}

static void adjoint(const linop_data_t* handle, complex float* image, const complex float* in) {
  struct substitute* self = (void*)handle;
  const struct nufft_data* data = &self->bart;
  if (!serves(self, image, in)) return self->bart_adjoint(handle, image, in);
  complex float* weighted = data->weights ? md_alloc(data->N, data->out_dims, CFL_SIZE) : NULL;
  if (weighted)
    md_zmulc2(data->N, data->out_dims, data->out_strs, weighted, data->out_strs, in, data->wgh_strs,
              multiplace_read(data->weights, in));
  complex float* coefficients = data->basis ? md_alloc(data->N, data->ksp_dims, CFL_SIZE) : NULL;
  if (coefficients)
    md_ztenmulc(data->N, data->ksp_dims, coefficients, data->out_dims, weighted ?: in, data->bas_dims,
                multiplace_read(data->basis, in));
  spread(self, image, coefficients ?: weighted ?: in);
  md_free(coefficients);
  md_free(weighted);
}

static void destroy(const linop_data_t* handle) {
  struct substitute* self = (void*)handle;
  forget_plan(self);
  self->bart_free(handle);
}

// Every operator in BART's nufft.c is made here. Those that do not pass through nufft_create2 below are the
// ones that it makes for itself, to compute a point-spread function.
struct linop_s* substitute_linop_create(int out_axes, const long out_sizes[out_axes], int in_axes,
                                        const long in_sizes[in_axes], linop_data_t* data, lop_fun_t bart_forward,
                                        lop_fun_t bart_adjoint, lop_fun_t normal, lop_p_fun_t inverse,
                                        del_fun_t bart_free) {
  struct substitute* self = xmalloc(sizeof *self);
  *self = (struct substitute){*(struct nufft_data*)data, bart_forward, bart_adjoint, bart_free, .is_psf = true};
  xfree(data);
  return linop_create(out_axes, out_sizes, in_axes, in_sizes, &self->bart.super, forward, adjoint, normal, inverse,
                      destroy);
}

struct linop_s* nufft_create2(int N, const long kspace[N], const long image[N], const long trajectory_sizes[N],
                              const complex float* trajectory, const long weight_sizes[N], const complex float* weights,
                              const long basis_sizes[N], const complex float* basis, struct nufft_conf_s conf) {
  struct bartj_nufft_policy policy;
  policy_resolve_defaults(&conf);
  bool substituted = can_follow(&conf, &policy);
  if (substituted) {
    // The policy has taken these over. Any other oversampling makes BART build a different operator.
    conf.os = nufft_conf_defaults.os;
    conf.width = nufft_conf_defaults.width;
    // Only the Toeplitz product has a use for BART's tables.
    conf.precomp &= conf.toeplitz;
  }
  struct linop_s* operator = bart_nufft_create2(N, kspace, image, trajectory_sizes, trajectory, weight_sizes, weights,
                                                basis_sizes, basis, conf);
  if (substituted) {
    struct substitute* self = (void*)linop_get_data(operator);
    self->is_psf = false;
    // Now, because several threads may apply it at once.
    decide(self);
  }
  return operator;
}

struct linop_s* nufft_create(int N, const long kspace[N], const long image[N], const long trajectory_sizes[N],
                             const complex float* trajectory, const complex float* weights, struct nufft_conf_s conf) {
  long weight_sizes[N];
  md_select_dims(N, ~MD_BIT(0), weight_sizes, trajectory_sizes);
  return nufft_create2(N, kspace, image, trajectory_sizes, trajectory, weight_sizes, weights, NULL, NULL, conf);
}

void nufft_update_traj(const struct linop_s* operator, int N, const long trajectory_sizes[N],
                       const complex float* trajectory, const long weight_sizes[N], const complex float* weights,
                       const long basis_sizes[N], const complex float* basis) {
  bart_nufft_update_traj(operator, N, trajectory_sizes, trajectory, weight_sizes, weights, basis_sizes, basis);
  struct substitute* self = (void*)linop_get_data_nested(operator);
  forget_plan(self);
  decide(self);
}
