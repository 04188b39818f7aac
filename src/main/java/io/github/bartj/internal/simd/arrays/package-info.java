/** The array primitives, and the sweeps and rows that fuse them. */
@NullMarked
package io.github.bartj.internal.simd.arrays;

import org.jspecify.annotations.NullMarked;
