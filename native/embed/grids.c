/* Refuses the grids on which BART's non-linear inversion would write past an array, or never end. */
#include <complex.h>

#include "checks.h"
#include "frames.h"
#include "misc/mri2.h"
#include "noir/recon2.h"

static long elements(int rank, const long* dims) {
  return rank == 0 ? 1 : dims[0] * elements(rank - 1, dims + 1);
}

/* nlinv gives the coils' k-space as much room as the maps, whatever --ksens-dims says. */
static void require_room(int rank, const long* maps, const long* kspace) {
  if (inputs_command_is("nlinv") && elements(rank, kspace) > elements(rank, maps))
    refuse("The coils' k-space (%ldx%ldx%ld) must not be larger than their maps (%ldx%ldx%ld).", kspace[0], kspace[1], kspace[2],
           maps[0], maps[1], maps[2]);
}

typeof(noir2_recon_cart) __real_noir2_recon_cart, __wrap_noir2_recon_cart;
typeof(noir2_recon_noncart) __real_noir2_recon_noncart, __wrap_noir2_recon_noncart;
typeof(estimate_fast_sq_im_dims) __real_estimate_fast_sq_im_dims, __wrap_estimate_fast_sq_im_dims;

void __wrap_noir2_recon_cart(const struct noir2_conf_s* conf, int rank, const long image_dims[rank], complex float* image,
                             const complex float* image_prior, const long map_dims[rank], complex float* maps,
                             const long coil_dims[rank], complex float* coils, const complex float* coil_prior,
                             const long data_dims[rank], const complex float* data, const long pattern_dims[rank],
                             const complex float* pattern, const long basis_dims[rank], const complex float* basis,
                             const long mask_dims[rank], const complex float* mask, const long view_dims[rank]) {
  require_room(rank, map_dims, coil_dims);
  __real_noir2_recon_cart(conf, rank, image_dims, image, image_prior, map_dims, maps, coil_dims, coils, coil_prior, data_dims, data,
                          pattern_dims, pattern, basis_dims, basis, mask_dims, mask, view_dims);
}

void __wrap_noir2_recon_noncart(const struct noir2_conf_s* conf, int rank, const long image_dims[rank], complex float* image,
                                const complex float* image_prior, const long map_dims[rank], complex float* maps,
                                const long coil_dims[rank], complex float* coils, const complex float* coil_prior,
                                const long data_dims[rank], const complex float* data, const long path_dims[rank],
                                const complex float* path, const long weight_dims[rank], const complex float* weights,
                                const long basis_dims[rank], const complex float* basis, const long mask_dims[rank],
                                const complex float* mask, const long view_dims[rank]) {
  require_room(rank, map_dims, coil_dims);
  __real_noir2_recon_noncart(conf, rank, image_dims, image, image_prior, map_dims, maps, coil_dims, coils, coil_prior, data_dims, data,
                             path_dims, path, weight_dims, weights, basis_dims, basis, mask_dims, mask, view_dims);
}

/* BART divides a size of 0 by 2 for as long as it can. */
void __wrap_estimate_fast_sq_im_dims(int rank, long size[3], const long dims[rank], const complex float* trajectory) {
  bool leaves_centre = false;
  for (long i = 0, count = elements(rank, dims); i < count && !leaves_centre; i++)
    leaves_centre = cabsf(trajectory[i]) >= 0.5f;
  if (!leaves_centre)
    refuse("The trajectory stays within half a cycle of the centre, so it gives no image size. Its unit is 1/FOV.");
  __real_estimate_fast_sq_im_dims(rank, size, dims, trajectory);
}
