/** The wavelet transform and its shrinkage. */
@NullMarked
package io.github.bartj.internal.simd.wavelet;

import org.jspecify.annotations.NullMarked;
