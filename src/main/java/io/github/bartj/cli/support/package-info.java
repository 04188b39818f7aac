/** What all commands share: failures, progress and output files. */
@NullMarked
package io.github.bartj.cli.support;

import org.jspecify.annotations.NullMarked;
