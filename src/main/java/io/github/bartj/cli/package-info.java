/** Runs command lines and folders of scans from Java. */
@NullMarked
package io.github.bartj.cli;

import org.jspecify.annotations.NullMarked;
