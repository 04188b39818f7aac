/** Reusable plans for Fourier transforms, and the accuracy of non-uniform ones. */
@NullMarked
package io.github.bartj.fft;

import org.jspecify.annotations.NullMarked;
