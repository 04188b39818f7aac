/** Native buffers and strided views of them. */
@NullMarked
package io.github.bartj.internal.memory;

import org.jspecify.annotations.NullMarked;
