/** The NUFFT, with coils in the lanes. */
@NullMarked
package io.github.bartj.internal.simd.gridding;

import org.jspecify.annotations.NullMarked;
