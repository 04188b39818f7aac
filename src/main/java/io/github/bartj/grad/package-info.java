/** Gradients by reverse-mode differentiation. {@link io.github.bartj.grad.Tape} is the entry. */
@NullMarked
package io.github.bartj.grad;

import org.jspecify.annotations.NullMarked;
