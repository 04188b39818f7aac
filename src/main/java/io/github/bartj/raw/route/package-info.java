/** The ways from k-space to an image. */
@NullMarked
package io.github.bartj.raw.route;

import org.jspecify.annotations.NullMarked;
