/** Chooses which provider of the kernels serves an array. */
@NullMarked
package io.github.bartj.internal.provider;

import org.jspecify.annotations.NullMarked;
