/** Loads the native core and runs embedded BART on its own thread. */
@NullMarked
package io.github.bartj.internal.core;

import org.jspecify.annotations.NullMarked;
