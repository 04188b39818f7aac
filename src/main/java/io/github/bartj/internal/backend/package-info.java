/** The native libraries that compute: which are chosen, and their routines on raw memory. */
@NullMarked
package io.github.bartj.internal.backend;

import org.jspecify.annotations.NullMarked;
