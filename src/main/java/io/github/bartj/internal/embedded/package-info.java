/** Runs BART's commands in this process. */
@NullMarked
package io.github.bartj.internal.embedded;

import org.jspecify.annotations.NullMarked;
