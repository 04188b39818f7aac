/** Off-heap complex arrays, their shapes and their arithmetic. */
@NullMarked
package io.github.bartj.array;

import org.jspecify.annotations.NullMarked;
