/** BART's commands, on arrays in memory or on files. */
@NullMarked
package io.github.bartj.bart;

import org.jspecify.annotations.NullMarked;
