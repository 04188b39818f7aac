/** Coil products and convolutions that stay in cache: the normal maps of SENSE and NLINV. */
@NullMarked
package io.github.bartj.internal.simd.coils;

import org.jspecify.annotations.NullMarked;
