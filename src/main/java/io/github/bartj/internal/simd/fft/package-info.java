/** Fourier transforms of several lines at once, one in each lane. */
@NullMarked
package io.github.bartj.internal.simd.fft;

import org.jspecify.annotations.NullMarked;
