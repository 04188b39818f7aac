// Sorts the axes of BART's arrays into the order in which a plan takes them: samples or voxels, channels, frames.
#ifndef BARTJ_NUFFT_LAYOUT_H
#define BARTJ_NUFFT_LAYOUT_H

#include <stdbool.h>

// BART adds axes of its own to the usual 16.
enum { LAYOUT_AXES = 20 };

struct layout {
  long samples, channels, frames;
  // The sizes of the trajectory once every sample has coordinates of its own.
  long trajectory_sizes[LAYOUT_AXES];
  // In bytes, of the sorted arrays.
  long image_strides[LAYOUT_AXES], kspace_strides[LAYOUT_AXES], trajectory_strides[LAYOUT_AXES];
  // Whether BART's own array is in that order already.
  bool image_sorted, kspace_sorted;
};

// Returns false for sizes that do not fall into these roles.
bool layout_make(struct layout* layout, int axes, const long* image, const long* kspace, const long* trajectory);

#endif
