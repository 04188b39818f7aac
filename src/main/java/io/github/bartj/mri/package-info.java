/** Calibration and reconstruction, from k-space to images. */
@NullMarked
package io.github.bartj.mri;

import org.jspecify.annotations.NullMarked;
