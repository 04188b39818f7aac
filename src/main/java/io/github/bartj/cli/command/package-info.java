/** The {@code bartj} program and its own commands. */
@NullMarked
package io.github.bartj.cli.command;

import org.jspecify.annotations.NullMarked;
