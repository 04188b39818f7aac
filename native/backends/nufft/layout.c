#include "nufft/layout.h"

#include <complex.h>
#include <limits.h>

enum { SPATIAL_AXES = 3 };
enum role { SAMPLE, CHANNEL, FRAME, ROLES };

// Returns whether the sorted array is also the plain column-major one.
static bool sort(int axes, const enum role* roles, const long* sizes, long* strides) {
  long stride = sizeof(complex float);
  int last = 0;
  bool in_order = true;
  for (enum role role = SAMPLE; role < ROLES; role++)
    for (int axis = 0; axis < axes; axis++) {
      if (roles[axis] != role) continue;
      strides[axis] = sizes[axis] > 1 ? stride : 0;
      stride *= sizes[axis];
      if (sizes[axis] == 1) continue;
      in_order &= axis >= last;
      last = axis;
    }
  return in_order;
}

bool layout_make(struct layout* layout, int axes, const long* image, const long* kspace, const long* trajectory) {
  if (axes > LAYOUT_AXES || axes < SPATIAL_AXES || trajectory[0] != SPATIAL_AXES || kspace[0] != 1) return false;
  enum role roles[LAYOUT_AXES] = {SAMPLE};
  long counts[ROLES] = {1, 1, 1};
  layout->trajectory_sizes[0] = SPATIAL_AXES;
  for (int axis = 1; axis < axes; axis++) {
    roles[axis] = axis < SPATIAL_AXES || image[axis] == 1 ? SAMPLE : trajectory[axis] == 1 ? CHANNEL : FRAME;
    if (trajectory[axis] != 1 && trajectory[axis] != kspace[axis]) return false;
    if (roles[axis] != SAMPLE && image[axis] != kspace[axis]) return false;
    counts[roles[axis]] *= kspace[axis];
    layout->trajectory_sizes[axis] = roles[axis] == CHANNEL ? 1 : kspace[axis];
  }
  layout->samples = counts[SAMPLE];
  layout->channels = counts[CHANNEL];
  layout->frames = counts[FRAME];
  layout->image_sorted = sort(axes, roles, image, layout->image_strides);
  layout->kspace_sorted = sort(axes, roles, kspace, layout->kspace_strides);
  sort(axes, roles, layout->trajectory_sizes, layout->trajectory_strides);
  return layout->channels <= INT_MAX && layout->frames <= INT_MAX;
}
