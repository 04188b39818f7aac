/** Decompositions of small matrices, one in each lane. */
@NullMarked
package io.github.bartj.internal.simd.matrices;

import org.jspecify.annotations.NullMarked;
