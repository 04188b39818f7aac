/** What computes each thing: the libraries, the instruction set and the thread count. */
@NullMarked
package io.github.bartj;

import org.jspecify.annotations.NullMarked;
