/**
 * Voxel-wise formulas, their derivatives and their least-squares fits, with one voxel in each lane
 * of a row. The package is not exported.
 */
@NullMarked
package io.github.bartj.quant.lanes;

import org.jspecify.annotations.NullMarked;
