/** The command line, and the routing of BART command lines to the Java engine. */
@NullMarked
package io.github.bartj.cli;

import org.jspecify.annotations.NullMarked;
