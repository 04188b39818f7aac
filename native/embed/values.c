/* Refuses data from which a reconstruction or a calibration could only give NaN. */
#include <stdint.h>
#include <stdio.h>
#include <string.h>

#include "checks.h"
#include "frames.h"
#include "misc/mmio.h"

static const char NEED_SIGNAL[] =
    "pics sqpics pocsense itsense nlinv rtnlinv ncalib moba ecalib caldir walsh cc estvar estscaling sake wave wshfl";
static const char ALSO_NEED_FINITE[] =
    "nufft psf ecaltwo calmat ccapply whiten svd estdelay trajcor grog rovir ssa homodyne fakeksp rof tgv ictv denoise "
    "lrmatrix nlinvnet reconet";

enum : uint32_t { MAGNITUDE_BITS = 0x7fffffff, INFINITY_BITS = 0x7f800000 };
enum { CHUNK = 1 << 14 };

/* As integers, the magnitudes of floats keep their order, with infinity and NaN above the rest. */
[[gnu::optimize("O3"), gnu::target_clones("avx2", "default")]]
static uint32_t largest_bits(const complex float* data, long count) {
  const uint32_t [[gnu::may_alias]]* parts = (const void*)data;
  uint32_t largest = 0;
  for (long i = 0; i < 2 * count; i++)
    largest = (parts[i] & MAGNITUDE_BITS) > largest ? parts[i] & MAGNITUDE_BITS : largest;
  return largest;
}

[[noreturn]] static void refuse_first_not_finite(const struct input* input, long elements) {
  long position = 0;
  while (largest_bits(input->data + position, 1) < INFINITY_BITS)
    position++;
  complex float value = input->data[position];
  struct label index;
  int length = 0;
  for (int axis = 0; axis == 0 || elements > 1; axis++) {
    length += snprintf(index.text + length, sizeof index.text - (size_t)length, "%s%ld", axis ? ", " : "", position % input->dims[axis]);
    position /= input->dims[axis];
    elements /= input->dims[axis];
  }
  refuse("%s (%s) is not finite: %g + %gi at index [%s].", input->description, input->file, crealf(value), cimagf(value), index.text);
}

void check_values(const char* command, const struct input* input) {
  bool needs_signal = is_listed(command, NEED_SIGNAL);
  if (!input->data || !(needs_signal || is_listed(command, ALSO_NEED_FINITE)))
    return;
  long elements = 1;
  for (int axis = 0; axis < BARTJ_DIMS; axis++)
    elements *= input->dims[axis];
  uint32_t largest = 0;
#pragma omp parallel for reduction(max : largest) if (elements > 8 * CHUNK)
  for (long start = 0; start < elements; start += CHUNK) {
    uint32_t bits = largest_bits(input->data + start, elements - start < CHUNK ? elements - start : CHUNK);
    largest = bits > largest ? bits : largest;
  }
  if (largest >= INFINITY_BITS)
    refuse_first_not_finite(input, elements);
  /* One empty slice is no reason to refuse a loop over many, and a sampler may draw from its prior alone. */
  bool may_be_empty = cfl_loop_desc_active() || inputs_option_selected("eulermaruyama");
  if (largest == 0 && needs_signal && is_listed(input->role, "kspace input") && !may_be_empty)
    refuse("%s (%s) is all zeros, so there is nothing to work from.", input->description, input->file);
}
