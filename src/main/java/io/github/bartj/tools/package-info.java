/** Typed builders for BART's commands. Start at {@link io.github.bartj.tools.Tools}. */
@NullMarked
package io.github.bartj.tools;

import org.jspecify.annotations.NullMarked;
