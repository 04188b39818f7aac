/**
 * The Gauss-Newton engine, and the model of images times smooth coil maps that it solves for {@code
 * Nlinv}, model-based reconstruction and their BART commands. Not exported.
 */
@NullMarked
package io.github.bartj.newton;

import org.jspecify.annotations.NullMarked;
