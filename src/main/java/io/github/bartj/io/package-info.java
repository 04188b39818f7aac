/** Reads and writes arrays as files. */
@NullMarked
package io.github.bartj.io;

import org.jspecify.annotations.NullMarked;
