/** BART's commands in the Java engine. */
@NullMarked
package io.github.bartj.cli.fast;

import org.jspecify.annotations.NullMarked;
