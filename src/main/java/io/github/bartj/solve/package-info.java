/** Iterative solvers for regularised least squares. */
@NullMarked
package io.github.bartj.solve;

import org.jspecify.annotations.NullMarked;
