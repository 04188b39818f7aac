/**
 * The Vector API kernels. Each instruction-set level has its own copy of this package and those
 * below, so nothing outside names a class in them: {@code Kernels.vector} hands out implementations
 * of interfaces.
 *
 * <p>Rules that keep a kernel fast and its bits repeatable:
 *
 * <ul>
 *   <li>No vector is passed to or returned from a method of ours. The compiler stops inlining those
 *       after a few dozen vector operations, and then allocates every vector on the heap.
 *   <li>Kernels are short and called often, because they are slow until they are compiled.
 *   <li>No {@code reduceLanes} of floats: its order differs between interpreter and compiler.
 *   <li>{@code fma} takes two vectors, the form that is rewritten for levels without it.
 * </ul>
 */
@NullMarked
package io.github.bartj.internal.simd;

import org.jspecify.annotations.NullMarked;
