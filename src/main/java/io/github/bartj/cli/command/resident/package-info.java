/** The JVM that stays warm between command lines. Its client is in {@code native/client}. */
@NullMarked
package io.github.bartj.cli.command.resident;

import org.jspecify.annotations.NullMarked;
