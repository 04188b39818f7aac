/** Scanners' files, and the way from raw data to an image. */
@NullMarked
package io.github.bartj.raw;

import org.jspecify.annotations.NullMarked;
