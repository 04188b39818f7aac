/** The thread pool of the Java engine. */
@NullMarked
package io.github.bartj.internal.parallel;

import org.jspecify.annotations.NullMarked;
