/** Regularisation terms and their proximal maps. */
@NullMarked
package io.github.bartj.prior;

import org.jspecify.annotations.NullMarked;
