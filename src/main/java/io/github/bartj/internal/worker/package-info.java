/** Runs embedded BART in worker processes, which share arrays with this one through memory. */
@NullMarked
package io.github.bartj.internal.worker;

import org.jspecify.annotations.NullMarked;
