// The array primitives in terms of BART's md_* functions, which run wherever the arrays lie.
#include <complex.h>

#include "bartj.h"
#include "embed/embed.h"
#include "num/flpmath.h"
#include "num/multind.h"
#include "threads.h"
#include "wavelet/wavelet.h"
#include "wavelet/wavthresh.h"

enum { AXES = BARTJ_DIMS, SMALLEST_THREADED = 65536 };

// Sizes or strides of the same memory as floats, with the two parts of an element along a new first axis.
struct as_floats {
  long of[AXES + 1];
};

static struct as_floats as_floats(long first, const long* rest) {
  struct as_floats floats = {{first}};
  md_copy_dims(AXES, floats.of + 1, rest);
  return floats;
}

#define FLOAT_SIZES(sizes) as_floats(2, sizes).of
#define FLOAT_STRIDES(strides) as_floats(sizeof(float), strides).of

static const long scalar_strides[AXES + 1];

static void combine(const struct bartj_operands* o) {
  complex float *out = (void*)o->out, *x = (void*)o->x, *y = (void*)o->y;
  bool out_is_x = out == x && md_check_equal_dims(AXES, o->out_strides, o->x_strides, ~0UL);
  if (out == y && out_is_x) {
    md_zsmul2(AXES, o->sizes, o->out_strides, out, o->x_strides, x, o->a + o->b);
  } else if (out == y) {
    md_zsmul2(AXES, o->sizes, o->out_strides, out, o->y_strides, y, o->b);
    md_zaxpy2(AXES, o->sizes, o->out_strides, out, o->a, o->x_strides, x);
  } else {
    if (!out_is_x || o->a != 1) md_zsmul2(AXES, o->sizes, o->out_strides, out, o->x_strides, x, o->a);
    md_zaxpy2(AXES, o->sizes, o->out_strides, out, o->b, o->y_strides, y);
  }
}

// md_zscalar_real2 rounds its sum to single precision.
static double real_dot(const struct bartj_operands* o) {
  double result = 0;
  double* sum = md_alloc_sameplace(1, MD_DIMS(1), sizeof result, (void*)o->x);
  md_clear(1, MD_DIMS(1), sum, sizeof result);
  md_fmacD2(AXES + 1, FLOAT_SIZES(o->sizes), scalar_strides, sum, FLOAT_STRIDES(o->x_strides), (void*)o->x,
            FLOAT_STRIDES(o->y_strides), (void*)o->y);
  md_copy(1, MD_DIMS(1), &result, sum, sizeof result);
  md_free(sum);
  return result;
}

static void reciprocal(const struct bartj_operands* o) {
  complex float* one = md_alloc_sameplace(1, MD_DIMS(1), sizeof *one, (void*)o->out);
  md_zfill(1, MD_DIMS(1), one, 1);
  md_zdiv2(AXES, o->sizes, o->out_strides, (void*)o->out, scalar_strides, one, o->x_strides, (void*)o->x);
  md_free(one);
}

// The magnitude is at most 0 only where x is 0.
static void indicator(const struct bartj_operands* o) {
  complex float* out = (void*)o->out;
  md_zabs2(AXES, o->sizes, o->out_strides, out, o->x_strides, (void*)o->x);
  md_zslessequal2(AXES, o->sizes, o->out_strides, out, o->out_strides, out, 0);
  md_zslessequal2(AXES, o->sizes, o->out_strides, out, o->out_strides, out, 0);
}

struct primitive_call {
  enum bartj_md primitive;
  struct bartj_operands* operands;
};

static void run_primitive(void* argument) {
  const struct primitive_call* call = argument;
  struct bartj_operands* o = call->operands;
  const long *sizes = o->sizes, *os = o->out_strides, *xs = o->x_strides, *ys = o->y_strides;
  complex float *out = (void*)o->out, *x = (void*)o->x, *y = (void*)o->y;
  switch (call->primitive) {
    case BARTJ_COPY: md_copy2(AXES, sizes, os, out, xs, x, sizeof *x); break;
    case BARTJ_FILL: md_zfill2(AXES, sizes, os, out, CMPLXF(o->a, o->b)); break;
    case BARTJ_SCALE: md_zsmul2(AXES, sizes, os, out, xs, x, CMPLXF(o->a, o->b)); break;
    case BARTJ_COMBINE: combine(o); break;
    case BARTJ_MULTIPLY: md_zmul2(AXES, sizes, os, out, xs, x, ys, y); break;
    case BARTJ_MULTIPLY_CONJUGATE: md_zmulc2(AXES, sizes, os, out, xs, x, ys, y); break;
    case BARTJ_MULTIPLY_ADD: md_zfmac2(AXES, sizes, os, out, xs, x, ys, y); break;
    case BARTJ_MULTIPLY_CONJUGATE_ADD: md_zfmacc2(AXES, sizes, os, out, xs, x, ys, y); break;
    case BARTJ_REAL_DOT: o->result = real_dot(o); break;
    case BARTJ_CONJUGATE: md_zconj2(AXES, sizes, os, out, xs, x); break;
    case BARTJ_MAGNITUDE: md_zabs2(AXES, sizes, os, out, xs, x); break;
    case BARTJ_REAL_PART: md_zreal2(AXES, sizes, os, out, xs, x); break;
    case BARTJ_REAL_ROOT:
      md_zreal2(AXES, sizes, os, out, xs, x);
      md_sqrt2(AXES + 1, FLOAT_SIZES(sizes), FLOAT_STRIDES(os), (float*)out, FLOAT_STRIDES(os), (float*)out);
      break;
    case BARTJ_RECIPROCAL: reciprocal(o); break;
    case BARTJ_EXPONENTIAL: md_zexp2(AXES, sizes, os, out, xs, x); break;
    case BARTJ_POSITIVE_PARTS:
      md_smax2(AXES + 1, FLOAT_SIZES(sizes), FLOAT_STRIDES(os), (float*)out, FLOAT_STRIDES(xs), (float*)x, 0);
      break;
    case BARTJ_INDICATOR: indicator(o); break;
    case BARTJ_SOFT_THRESHOLD: md_zsoftthresh2(AXES, sizes, o->a, 0, os, out, xs, x); break;
    case BARTJ_PHASE:
    case BARTJ_LOGARITHM:
      md_zsadd2(AXES, sizes, os, out, xs, x, 0);  // clears the signs of zeros
      (call->primitive == BARTJ_PHASE ? md_zarg2 : md_zlog2)(AXES, sizes, os, out, os, out);
      break;
    case BARTJ_MAXIMUM: md_zmax2(AXES, sizes, os, out, xs, x, ys, y); break;
    case BARTJ_MINIMUM:
      md_min2(AXES + 1, FLOAT_SIZES(sizes), FLOAT_STRIDES(os), (float*)out, FLOAT_STRIDES(xs), (float*)x,
              FLOAT_STRIDES(ys), (float*)y);
      md_zreal2(AXES, sizes, os, out, os, out);
      break;
    case BARTJ_AT_MOST: md_zlessequal2(AXES, sizes, os, out, xs, x, ys, y); break;
    case BARTJ_GREATER:
      md_zlessequal2(AXES, sizes, os, out, xs, x, ys, y);
      md_zslessequal2(AXES, sizes, os, out, os, out, 0);
      break;
  }
}

static int guarded(void (*body)(void*), void* argument, const long* sizes, struct bartj_error* error) {
  int threads = threads_enter(md_calc_size(AXES, sizes) >= SMALLEST_THREADED);
  int status = embed_guard(body, argument, error);
  threads_leave(threads);
  return status;
}

int bartj_primitive(enum bartj_md primitive, struct bartj_operands* operands, struct bartj_error* error) {
  return guarded(run_primitive, &(struct primitive_call){primitive, operands}, operands->sizes, error);
}

struct wavelet_call {
  const long *sizes, *shifts;
  int axes, joint_axes, filter, coarsest;
  float threshold;
  complex float *out, *in;
};

static void run_wavelet(void* argument) {
  const struct wavelet_call* call = argument;
  const void* filters[] = {[WAVELET_HAAR] = wavelet_haar, [WAVELET_DAU2] = wavelet_dau2, [WAVELET_CDF44] = wavelet_cdf44};
  const int taps[] = {[WAVELET_HAAR] = 2, [WAVELET_DAU2] = 4, [WAVELET_CDF44] = 10};
  long coarsest[AXES];
  for (int i = 0; i < AXES; i++) coarsest[i] = MD_IS_SET(call->axes, i) ? MIN(call->sizes[i], call->coarsest) : 1;
  wavelet_thresh(AXES, call->threshold, call->axes, call->joint_axes, call->shifts, call->sizes, call->out, call->in,
                 coarsest, taps[call->filter], filters[call->filter]);
}

int bartj_wavelet_threshold(const long* sizes, const long* shifts, int axes, int joint_axes, int filter, int coarsest,
                            float threshold, long out, long in, struct bartj_error* error) {
  struct wavelet_call call = {sizes, shifts, axes, joint_axes, filter, coarsest, threshold, (void*)out, (void*)in};
  return guarded(run_wavelet, &call, sizes, error);
}
