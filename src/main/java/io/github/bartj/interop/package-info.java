/** Arrays and solvers in the terms of neighbouring libraries. */
@NullMarked
package io.github.bartj.interop;

import org.jspecify.annotations.NullMarked;
